"""`callslip tui`"""

import sys

import click

from callslip.cli.front_ends import front_end
from callslip.cli.support import open_registry


@click.command("tui")
def command() -> None:
    """Browse, prune and try the registry in a terminal app.

    Press ? in it for the keys, and q to quit.

    \b
    Examples:
      callslip tui
      callslip --root ~/.agents tui
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.UsageError("the app needs a terminal; in a script, use `list`, `stale` or `check`")
    sys.exit(front_end("tui")(open_registry(tolerate_bad_config=True)))
