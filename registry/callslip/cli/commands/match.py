"""`callslip match`"""

import sys
from typing import TYPE_CHECKING

import click

from callslip.cli.support import json_option, open_registry, print_json, print_table, say, warn

if TYPE_CHECKING:
    from callslip.disclose.explain import Verdict

_MOST_SILENT_ROWS = 30


@click.command("match")
@click.argument("prompt")
@click.option("--path", "paths", metavar="FILE", multiple=True, help="A file that the turn touches.")
@click.option("--explain", is_flag=True, help="Say why each entry did or did not fire.")
@json_option
def command(prompt: str, paths: tuple[str, ...], explain: bool, as_json: bool) -> None:
    """Print what a turn would be given.

    A PROMPT of - is read from stdin. Nothing counts as sent or used.

    \b
    Examples:
      callslip match "cut a release"
      callslip match "add an endpoint" --path src/api/app.py --explain
    """
    if prompt == "-":
        prompt = sys.stdin.buffer.read().decode(errors="replace")
    registry = open_registry()
    match, verdicts = registry.explain(prompt, paths) if explain else (registry.match(prompt, paths), [])
    if as_json:
        print_json(
            match.to_json() | ({"explain": [verdict.to_json() for verdict in verdicts]} if explain else {})
        )
    elif explain:
        _print_verdicts(verdicts)
    elif match.text:
        click.echo(match.text, nl=False)
    else:
        warn("Nothing fires. --explain says why.")


def _print_verdicts(verdicts: "list[Verdict]") -> None:
    shown = sum(verdict.outcome != "silent" for verdict in verdicts) + _MOST_SILENT_ROWS
    print_table(((v.outcome, v.entry.key, v.reason) for v in verdicts[:shown]), cut=False)
    if len(verdicts) > shown:
        say(f"{len(verdicts) - shown} more are silent; --json has the reason for each.")
