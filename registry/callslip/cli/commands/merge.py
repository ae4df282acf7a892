"""`callslip merge`"""

import click

from callslip.cli.changes import report
from callslip.cli.support import dry_run_option, json_option, open_registry


@click.command("merge")
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--into", metavar="NAME", required=True, help="The entry to keep, or a new name.")
@dry_run_option
@json_option
def command(names: tuple[str, ...], into: str, dry_run: bool, as_json: bool) -> None:
    """Merge entries into one. Links to them follow.

    Every text is kept, and the merged entries are archived.

    \b
    Example:
      callslip merge use-pnpm no-npm --into package-manager
    """
    report(open_registry().curate.merge(names, into=into, dry_run=dry_run), as_json)
