"""The generated files: a root's catalog.md and memory/MEMORY.md, and the blocks of `prompt --into`."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from urllib.parse import quote

from callslip import git
from callslip.config.model import RESIDENT_PARTS
from callslip.disclose.blocks import BEGIN, block_of, make_block, with_block
from callslip.disclose.listing import description_of
from callslip.disclose.markup import one_line
from callslip.disclose.resident import Resident
from callslip.entries.encoding import decode, read_file
from callslip.entries.model import ALWAYS, BY_NAME, BY_PATH, MEMORY_TYPES, Entry, name_key
from callslip.entries.source import ROOT_FOLDERS
from callslip.errors import CallslipError
from callslip.folders import is_inside, user_root
from callslip.index.library import Library
from callslip.state.blocks import block_files
from callslip.state.store import State
from callslip.state.usage import Usage

CATALOG = "catalog.md"
MEMORY_INDEX = os.path.join("memory", "MEMORY.md")

_BUILT = "(written by `callslip build`; edits here are lost)"
_PROMPT = re.compile(rf"{BEGIN} prompt(?: budget=(\d+))?")
_MERGE_RULES = ("/catalog.md merge=union", "/memory/MEMORY.md merge=union")


def built(library: Library) -> dict[str, bytes]:
    """What `build` changes: the project root's files, created if need be, and any other that is outdated."""
    root = library.config.root
    names = [CATALOG, *([MEMORY_INDEX] if os.path.isdir(os.path.join(root, "memory")) else [])]
    blocks = {os.path.join(root, name): _root_block(library, root, name) for name in names}
    return _changed({**dict(_existing_blocks(library)), **blocks}.items())


def outdated(library: Library) -> dict[str, bytes]:
    """The generated files that exist and are out of date, with their new bytes."""
    changed: dict[str, bytes] = {}
    for path, block in _existing_blocks(library):
        try:
            changed |= _changed([(path, block)])
        except CallslipError:
            continue  # a spoilt marker must not stop a write; `build` reports it
    return changed


def merge_attributes(library: Library) -> dict[str, bytes]:
    """The root's .gitattributes, if it lacks the lines that let two branches' generated files merge."""
    root, top = library.config.root, library.project.top
    if not is_inside(root, top) or not git.is_in_repository(top):
        return {}
    path = os.path.join(root, ".gitattributes")
    old = read_file(path) if os.path.exists(path) else b""
    missing = "".join(f"{rule}\n" for rule in _MERGE_RULES if rule.encode() not in old)
    return (
        {path: old + (b"\n" if old[-1:] not in (b"", b"\n") else b"") + missing.encode()} if missing else {}
    )


def with_prompt(library: Library, path: str, budget: int | None) -> dict[str, bytes]:
    """What `prompt --into` changes."""
    return _changed([(path, _prompt_block(library, path, budget))])


def is_private(library: Library, path: str) -> bool:
    return git.is_ignored(library.project.top, os.path.realpath(path))


def _existing_blocks(library: Library) -> Iterator[tuple[str, str]]:
    project = library.project
    roots = [library.config.root, *([] if project.root_only else [user_root(), project.local_root])]
    for root, name in ((root, name) for root in dict.fromkeys(roots) for name in (CATALOG, MEMORY_INDEX)):
        if block_of(_text_if_any(path := os.path.join(root, name))).startswith(f"{BEGIN} {_BUILT}"):
            yield path, _root_block(library, root, name)
    with closing(State()) as state:
        recorded = [os.path.join(project.top, path) for path in block_files(state, library.view.project_key)]
    instructions = [
        e.path for e in library.everything("rule") if e.form == "instructions" and e.base == project.top
    ]
    for path in dict.fromkeys([*recorded, *(path for path in instructions if is_inside(path, project.top))]):
        if found := _PROMPT.match(block_of(_text_if_any(path))):
            yield path, _prompt_block(library, path, int(found[1]) if found[1] else None)


def _changed(blocks: Iterable[tuple[str, str]]) -> dict[str, bytes]:
    changed = {}
    for path, block in blocks:
        old = decode(read_file(path) if os.path.exists(path) else b"")
        new = with_block(old.text, block, path)
        if _content(block_of(old.text)) != _content(block):
            changed[path] = old.encode(new)
    return changed


def _content(block: str) -> object:
    """What a block says, less the order of a root's lines, which a git merge does not keep."""
    if _PROMPT.match(block):
        return block
    heading, lines = "", set()
    for line in block.splitlines():
        heading = line if line.startswith("## ") else heading
        lines.add((heading if line.startswith("- ") else "", line))
    return lines


def _text_if_any(path: str) -> str:
    try:
        return decode(read_file(path)).text
    except CallslipError:
        return ""


def _root_block(library: Library, root: str, name: str) -> str:
    """Every heading is always there and nothing is counted, so branches only add and remove lines."""
    start = os.path.dirname(os.path.join(root, name))
    if name == CATALOG:
        groups = {
            title: _in_root(library, root, kind) for title, kind in (("Skills", "skill"), ("Rules", "rule"))
        }
    else:
        memories = _in_root(library, root, "memory")
        replaced = {name_key(name) for memory in memories for name in memory.supersedes}
        current = [memory for memory in memories if name_key(memory.name) not in replaced]
        groups = {type_: [memory for memory in current if memory.type == type_] for type_ in MEMORY_TYPES}
    sections = (
        f"\n## {title}\n" + "".join(_line(e, start) for e in entries) for title, entries in groups.items()
    )
    return make_block(_BUILT, "".join(sections) + "\n")


def _in_root(library: Library, root: str, kind: str) -> list[Entry]:
    """Whatever their status, since that depends on the day and on each person's own entries."""
    folder = os.path.join(root, ROOT_FOLDERS[kind])
    return [entry for entry in library.everything(kind) if entry.folder == folder and entry.form == kind]


def _line(entry: Entry, start: str) -> str:
    target = os.path.relpath(entry.path, start).replace(os.sep, "/")
    link = re.sub(r"[\s()<>%#?]", lambda found: quote(found[0]), target)
    name = re.sub(r"[\[\]\\]", r"\\\g<0>", one_line(entry.name))
    when = {ALWAYS: "always", BY_PATH: f"for `{one_line(', '.join(entry.paths))}`", BY_NAME: "by name only"}
    note = f"({when[entry.activation]})" if entry.activation in when else ""
    about = " ".join(filter(None, (description_of(entry), note)))
    return f"- [{name}]({link}){about and ' — '}{about}\n"


def _prompt_block(library: Library, path: str, budget: int | None) -> str:
    project = library.project
    private = is_private(library, path)
    if not private:
        library = library.shared_part()

    def wanted(entry: Entry) -> bool:
        # Whoever reads this file needs neither it again, nor the near copies beside it.
        beside = entry.form == "instructions" and entry.activation == ALWAYS and entry.base == project.top
        return not (beside and entry.scope == "project") and entry.path != path

    with closing(State()) as state:
        resident = Resident(
            library, Usage(state, library.view.project_key) if private else None, wanted=wanted
        )
    label = "prompt" + (f" budget={budget}" if budget else "")
    frame = len(make_block(label, "")) + 1
    parts = resident.within(max(budget - frame, 0)) if budget else map(resident.part, RESIDENT_PARTS)
    return make_block(label, "".join(part.text for part in parts))
