"""`callslip tui`"""

import sys
from importlib.metadata import entry_points

import click

from callslip.cli.support import open_registry
from callslip.errors import CallslipError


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
    # Front ends do not import each other.
    found = entry_points(group="callslip.front_ends")
    if "tui" not in found.names:
        raise CallslipError("the terminal app is not installed; install Callslip again")
    sys.exit(found["tui"].load()(open_registry(tolerate_bad_config=True)))
