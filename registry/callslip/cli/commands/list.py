"""`callslip list`"""

import click

from callslip.cli.support import json_option, open_registry, print_json, print_table, warn, warn_of_unloaded
from callslip.entries.model import Entry


# A term such as -host:codex must reach the query whole, so there are no short options.
@click.command("list", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1)
@json_option
def command(query: tuple[str, ...], as_json: bool) -> None:
    """List the entries in force.

    QUERY is words and field:value terms; a leading minus negates one. The fields are kind, type, scope,
    status, name, description, host, source, path, for, links, pinned, importance, before and since.

    \b
    Examples:
      callslip list
      callslip list type:feedback tests
      callslip list kind:skill -scope:user
      callslip list status:archived
    """
    for option in (word for word in query if word.startswith("--")):
        raise click.NoSuchOption(option)
    registry = open_registry()
    entries = registry.list(" ".join(query))
    if as_json:
        print_json([entry.to_json() for entry in entries])
    else:
        print_table(map(_row, entries))
        if not entries:
            warn("No entry fits." if query else "No entries yet. `callslip new skill NAME` starts one.")
    warn_of_unloaded(registry)


def _row(entry: Entry) -> tuple[str, ...]:
    about = ", ".join(entry.paths) if entry.kind == "rule" and entry.paths else entry.description
    status = "" if entry.status == "active" else f"({entry.status}) "
    return entry.kind + (f"/{entry.type}" if entry.type else ""), entry.name, entry.scope, status + about
