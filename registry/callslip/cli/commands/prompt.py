"""`callslip prompt`"""

import click

from callslip.cli.support import (
    dry_run_option,
    json_option,
    open_registry,
    print_json,
    warn,
    warn_of_unloaded,
)


@click.command("prompt")
@click.option("--budget", metavar="BYTES", type=click.IntRange(min=1), help="Bound the whole text.")
@click.option("--into", metavar="FILE", help="Keep the text as a marked block in FILE.")
@dry_run_option
@json_option
def command(budget: int | None, into: str | None, dry_run: bool, as_json: bool) -> None:
    """Print standing text and the catalog, for a system prompt.

    With --into, the block is kept current like the other generated files. Unless git ignores FILE, it
    gets only the project's shared entries.

    \b
    Examples:
      callslip prompt --budget 9500
      callslip prompt --into AGENTS.md
    """
    registry = open_registry()
    if into:
        from callslip.cli.changes import report

        setup = registry.setup
        report(setup.keep_prompt_in(into, budget, dry_run), as_json)
        if not setup.is_private(into):
            warn(f"git does not ignore {into}, so it holds only the project's shared entries.")
    elif as_json:
        parts = registry.resident(budget)
        text = "".join(part.text for part in parts)
        entries = [
            {"kind": e.kind, "name": e.name, "level": level} for part in parts for e, level, _ in part.items
        ]
        print_json({"text": text, "bytes": len(text.encode(errors="replace")), "entries": entries})
    else:
        click.echo(text := registry.prompt(budget), nl=False)
        if budget and not text and registry.prompt():
            warn(f"Nothing fits in a budget of {budget}, not even a count of what was left out.")
    warn_of_unloaded(registry)
