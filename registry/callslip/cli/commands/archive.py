"""`callslip archive`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("archive")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@dry_run_option
@json_option
def command(names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Take entries out of use, and keep their files.

    \b
    Example:
      callslip archive old-deploy staging-freeze
    """
    report(open_registry().curate.archive(names, dry_run=dry_run), as_json)
