"""`callslip enable`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("enable")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@dry_run_option
@json_option
def command(names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Serve entries again that were disabled.

    \b
    Example:
      callslip enable skill:release
    """
    report(open_registry().curate.enable(names, dry_run=dry_run), as_json)
