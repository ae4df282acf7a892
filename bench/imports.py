"""What importing 500 memories costs, and what running the same import again does."""

import json
import subprocess
import tempfile
import uuid
from pathlib import Path

from bench.support import CALLSLIP, add_memories, cost, heading, report, scratch
from callslip.entries.frontmatter import parse

COUNT = 500
TARGET = 300


def run(shared: Path) -> None:
    heading(f"Importing {COUNT} memories (CPU time over that of python -c pass)")
    with tempfile.TemporaryDirectory(prefix="callslip-bench-") as folder:
        for system, path in _stores(Path(folder), shared).items():
            _measure(system, path)


def _stores(folder: Path, shared: Path) -> dict[str, Path]:
    """The same facts in a store of each shape: files, separated entries, Markdown bullets and JSON."""
    files = add_memories(folder, shared, COUNT)
    facts = [str(parse(file.read_text("utf-8")).get("description")) for file in files]
    rows = [
        {
            "id": str(uuid.UUID(int=number)),
            "memory": fact,
            "created_at": "2026-01-02T03:04:05Z",
            "user_id": "u",
        }
        for number, fact in enumerate(facts)
    ]
    texts = {
        "hermes": ("MEMORY.md", "\n§\n".join(facts)),
        "openclaw": ("2026-01-02.md", "".join(f"- {fact} <!-- importance: 7 -->\n" for fact in facts)),
        "mem0": ("memories.json", json.dumps({"results": rows})),
    }
    for name, text in texts.values():
        (folder / name).write_text(text, "utf-8")
    return {"claude-code": folder / "memory"} | {system: folder / name for system, (name, _) in texts.items()}


def _measure(system: str, path: Path) -> None:
    command = [CALLSLIP, "import", system, path, "--json"]
    with scratch() as project:

        def undo() -> None:
            subprocess.run([CALLSLIP, "undo"], cwd=project, capture_output=True)

        first = cost(command, cwd=project, before=undo, runs=3)
        again = cost(command, cwd=project, runs=3)
        undo()  # memories about the user outlive the project
    saved, added = (len(json.loads(run.output)["entries"]) for run in (first, again))
    met = first.ratio <= TARGET and saved > 0.9 * COUNT
    report(f"{system}: first run, {saved} saved", f"{first.ratio:.0f}x", f"{TARGET}x", met)
    report(f"{system}: second run, {added} saved", f"{again.ratio:.0f}x", "none saved", added == 0)
