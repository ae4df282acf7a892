"""Reads the labelled suites that matching is fitted and measured on."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

OWN = Path(__file__).with_name("data")


@dataclass(frozen=True)
class Prompt:
    text: str
    relevant: frozenset[str] = frozenset()  # any of these is right
    forbidden: frozenset[str] = frozenset()  # these must not fire
    source: str = ""

    @property
    def is_silent(self) -> bool:
        return not self.relevant and not self.forbidden


@dataclass(frozen=True)
class Suite:
    kind: str  # "skill" or "memory"
    entries: list[dict[str, str]] = field(repr=False)
    prompts: list[Prompt] = field(repr=False)

    @property
    def firing(self) -> list[Prompt]:
        return [prompt for prompt in self.prompts if prompt.relevant]

    @property
    def silent(self) -> list[Prompt]:
        return [prompt for prompt in self.prompts if prompt.is_silent]


def read_suite(folder: Path, kind: str = "skill") -> Suite:
    return Suite(kind, _rows(folder / "entries.jsonl"), read_prompts(folder / "queries.jsonl"))


def read_prompts(path: Path) -> list[Prompt]:
    return [
        Prompt(row["query"], frozenset(row["relevant"]), frozenset(row.get("not", ())), row.get("source", ""))
        for row in _rows(path)
    ]


def _rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
