"""`callslip rename`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("rename")
@click.argument("old")
@click.argument("new")
@dry_run_option
@json_option
def command(old: str, new: str, dry_run: bool, as_json: bool) -> None:
    """Rename an entry. Links to it follow.

    \b
    Example:
      callslip rename no-mocks real-database
    """
    report(open_registry().curate.rename(old, new, dry_run=dry_run), as_json)
