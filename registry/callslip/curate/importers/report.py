"""What an import did with each item of a store."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from callslip.curate.operations.outcome import Outcome
from callslip.entries.model import Entry


class Imported(NamedTuple):
    entry: Entry
    path: str  # of the file that it came from
    line: int | None


class Left(NamedTuple):
    """An item that was not imported."""

    path: str
    line: int | None
    text: str  # its start, with secrets masked
    reason: str
    entry: str = ""  # `kind:name`, if the reason is that the registry has it already


@dataclass(frozen=True)
class Report:
    outcome: Outcome
    imported: list[Imported]
    skipped: list[Left]
    warnings: list[str]

    def to_json(self) -> dict[str, Any]:
        entries = [
            entry.to_json() | {"archived": entry.archived, "origin": {"path": path, "line": line}}
            for entry, path, line in self.imported
        ]
        skipped = [left._asdict() | {"entry": left.entry or None} for left in self.skipped]
        return self.outcome.to_json() | {"entries": entries, "skipped": skipped, "warnings": self.warnings}
