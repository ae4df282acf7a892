"""`callslip undo`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("undo")
@click.argument("id", type=int, required=False)
@dry_run_option
@json_option
def command(id: int | None, dry_run: bool, as_json: bool) -> None:
    """Take back this project's last change, or the one given.

    Repeat it to go further back. A file that was edited since is never overwritten.

    \b
    Examples:
      callslip undo
      callslip undo 12 --dry-run
    """
    report(open_registry(tolerate_bad_config=True).curate.undo(id, dry_run=dry_run), as_json)
