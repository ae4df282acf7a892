"""`callslip delete`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("delete")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--purge", is_flag=True, help="Erase the journal's copies too. This cannot be undone.")
@dry_run_option
@json_option
def command(names: tuple[str, ...], purge: bool, dry_run: bool, as_json: bool) -> None:
    """Delete entries.

    Without --purge, `undo` brings them back.

    \b
    Examples:
      callslip delete old-deploy
      callslip delete home-address --purge
    """
    report(open_registry().curate.delete(names, purge=purge, dry_run=dry_run), as_json)
