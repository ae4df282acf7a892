"""`callslip disable`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("disable")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@dry_run_option
@json_option
def command(names: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Mute entries for you in this project.

    Their files stay as they are, and teammates are not affected. A host that reads such a file by itself
    goes on doing so.

    \b
    Example:
      callslip disable skill:release rule:house-style
    """
    report(open_registry().curate.disable(names, dry_run=dry_run), as_json)
