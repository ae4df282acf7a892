"""`callslip doctor`"""

from dataclasses import asdict

import click

from callslip.cli.diagnosis import report_lines, transcript_lines
from callslip.cli.support import json_option, open_registry, print_json, say
from callslip.connect.doctor.model import ERROR
from callslip.hosts.known import HOSTS


@click.command("doctor")
@click.argument("host", required=False, type=click.Choice(list(HOSTS)), metavar="[HOST]")
@click.option("--last", is_flag=True, help="Show the latest conversation, turn by turn.")
@json_option
def command(host: str | None, last: bool, as_json: bool) -> None:
    """Show what each agent is given, and what is wrong.

    For each host: whether it is wired, when its hook last ran, and what it is sent. Each problem comes with
    the command that fixes it. Exits 1 if there is an error.

    \b
    Examples:
      callslip doctor
      callslip doctor codex
      callslip doctor --last
    """
    doctor = open_registry(tolerate_bad_config=True).doctor
    if last:
        contexts = doctor.last(host or "")
        if as_json:
            print_json([asdict(context) for context in contexts])
        else:
            say("\n\n".join("\n".join(transcript_lines(context)) for context in contexts))
        return
    report = doctor.examine(host or "")
    if as_json:
        print_json(asdict(report))
    else:
        say("\n".join(report_lines(report)))
    click.get_current_context().exit(int(any(found.severity == ERROR for found in report.problems)))
