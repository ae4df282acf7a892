"""`callslip hook`. Only its help is here: `__main__` runs the hook itself, without importing click."""

import click


@click.command("hook")
@click.option("--host", metavar="HOST", required=True, help="The agent that sends the event.")
@click.option(
    "--project", is_flag=True, help="The project's own settings run this hook, so it needs no trust."
)
@click.option(
    "--part",
    metavar="PART",
    help="At a session start, send only standing, skills, personal, project or restored; or all.",
)
def command(**_: object) -> None:
    """Answer one event of an agent.

    Reads the event's JSON on stdin, prints that host's reply, and always exits 0. `connect` sets it up.

    \b
    Example:
      callslip hook --host claude-code < event.json
    """
