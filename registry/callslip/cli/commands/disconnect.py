"""`callslip disconnect`"""

import click

from callslip.cli.support import dry_run_option, json_option, open_registry
from callslip.hosts.known import HOSTS

_TARGETS = [*HOSTS, "git"]


@click.command("disconnect")
@click.argument("host", type=click.Choice(_TARGETS), metavar="[HOST]", required=False)
@click.option("--all", "every", is_flag=True, help="Every host, and git.")
@click.option("--user", is_flag=True, help="Only the wiring for all of your projects.")
@click.option("--shared", is_flag=True, help="Only this project's wiring.")
@dry_run_option
@json_option
def command(host: str | None, every: bool, user: bool, shared: bool, dry_run: bool, as_json: bool) -> None:
    """Undo `connect`.

    Takes Callslip's hooks, MCP server and lean settings out of the host's files, and leaves all else.
    Entries and trust stay.

    \b
    Examples:
      callslip disconnect codex
      callslip disconnect --all
    """
    from callslip.cli.wiring import print_report

    if bool(host) == every:
        raise click.UsageError("name one HOST, or give --all")
    chosen = {"private": shared, "shared": shared, "user": user}
    modes = tuple(mode for mode, wanted in chosen.items() if wanted or not (user or shared))
    wiring = open_registry(tolerate_bad_config=True).wiring
    report = wiring.disconnect([host] if host else _TARGETS, modes, dry_run)
    print_report(report, f"Disconnected {host or 'every host'}.", as_json)
