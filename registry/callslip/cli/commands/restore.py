"""`callslip restore`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("restore")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@dry_run_option
@json_option
def command(names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Bring archived entries back.

    \b
    Examples:
      callslip list status:archived
      callslip restore old-deploy
    """
    report(open_registry().curate.restore(names, dry_run=dry_run), as_json)
