"""Leaving out the catalog lines that a host sends by itself. A bare name does not count as sent."""

import os
import re
from contextlib import suppress
from urllib.parse import unquote

from callslip.disclose.blocks import block_of
from callslip.disclose.listing import description_of
from callslip.disclose.markup import one_line
from callslip.entries.encoding import decode, read_file
from callslip.entries.model import Entry
from callslip.entries.placement import stem_of
from callslip.errors import StorageError
from callslip.hosts import listings
from callslip.hosts.known import Host
from callslip.index.library import Library

_LINK_TARGET = re.compile(r"\]\(<?([^)>\n]+)")


def unsaid_skills(library: Library, skills: list[Entry], host: Host, model: str) -> list[Entry]:
    own = [skill for skill in skills if host.name in skill.readers]
    listed = [listings.Listed(s.name, stem_of(s), description_of(s), s.path, bool(s.paths)) for s in own]
    described = listings.described_skills(host.name, library.project.top, listed, model)
    return _not_in_blocks(library, [skill for skill in skills if skill.path not in described], host)


def unsaid_memories(library: Library, memories: list[Entry], host: Host) -> list[Entry]:
    said = set()
    for folder in {memory.folder for memory in memories if host.name in memory.readers}:
        index = listings.sent_memory_index(
            host.name, library.project.top, _text(os.path.join(folder, "MEMORY.md"))
        )
        said |= {
            os.path.normpath(os.path.join(folder, unquote(link))) for link in _LINK_TARGET.findall(index)
        }
    return _not_in_blocks(library, [memory for memory in memories if memory.path not in said], host)


def _not_in_blocks(library: Library, entries: list[Entry], host: Host) -> list[Entry]:
    """`prompt --into` may have put some lines in a file that this host reads."""
    files = [rule.path for rule in library.get(library.view.always) if host.name in rule.readers]
    lines = {line for path in files for line in block_of(_text(path)[: host.instruction_bytes]).splitlines()}
    if not lines:
        return entries
    return [entry for entry in entries if f"- {one_line(entry.name)}: {description_of(entry)}" not in lines]


def _text(path: str) -> str:
    with suppress(StorageError):
        return decode(read_file(path)).text
    return ""
