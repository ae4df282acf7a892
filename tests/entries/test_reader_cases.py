"""What each folder in tests/cases expects of its files, read one at a time."""

import json

import pytest

from callslip.entries.globs import matches
from callslip.entries.model import ALWAYS, BY_PATH
from callslip.entries.reader import read_entry
from tests.support import CHECKOUT

CASES = sorted(path.parent for path in (CHECKOUT / "tests" / "cases").glob("*/expect.json"))
ACROSS_FILES = ("duplicate-names", "long-index")  # their problems lie in no single entry


def read_case(case):
    files = [(path, "skill") for path in case.glob("skills/**/*") if path.name.lower() == "skill.md"]
    files += [(path, "memory") for path in case.glob("memory/*") if path.name != "MEMORY.md"]
    files += [(path, "rule") for path in case.glob("rules/*")]
    return {path.relative_to(case).as_posix(): read_entry(str(path), form) for path, form in files}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    expected = json.loads((case / "expect.json").read_bytes())
    read = read_case(case)
    entries = {entry.key: entry for entry, _ in read.values()}

    for wanted in expected["entries"]:
        if "description" in wanted:
            wanted["description"] = " ".join(wanted["description"].split())
        found = entries[f"{wanted['kind']}:{wanted['name']}"].to_json()
        assert {key: found[key] for key in wanted} == wanted

    for path, names in expected.get("rules_for", {}).items():
        assert sorted(names) == sorted(
            entry.name
            for entry in entries.values()
            if entry.activation == ALWAYS or (entry.activation == BY_PATH and matches(entry.globs, path))
        )

    if "problems" in expected and case.name not in ACROSS_FILES:
        assert {path for path, (_, problems) in read.items() if problems} == set(expected["problems"])
