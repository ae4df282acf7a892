"""Renaming an entry, and moving it to another scope."""

import os
from collections.abc import Sequence

from callslip.curate.guards.screen import screen_secrets
from callslip.curate.operations import hand_index, links
from callslip.curate.operations.draft import Draft
from callslip.curate.operations.names import renamed_unit, require_name, unit_of
from callslip.curate.operations.texts import with_keys
from callslip.curate.operations.values import Given, shared_source
from callslip.entries.frontmatter import parse
from callslip.entries.model import Entry
from callslip.entries.source import ROOT_FOLDERS
from callslip.errors import RefusedError
from callslip.folders import is_inside

_CONVERSATION_KEYS = ("originSessionId", "session_id", "conversation_id")


def rename(draft: Draft, entry: Entry, name: str, *, leave: Sequence[Entry] = ()) -> Entry:
    _require_movable(entry)
    if name == entry.name:
        return entry
    require_name(entry.kind, name)
    draft.require_free_name(entry.kind, name, own_path=entry.path)
    links.follow(draft, [entry], name, leave=leave)
    if entry.form in ("skill", "memory") and parse(draft.text(entry)).find("name"):
        draft.rewrite(entry, lambda text: with_keys(text, entry, {"name": name}))
    if entry.status == "disabled":
        draft.warnings.append(f"your config disables {entry.name}, and does not yet name {name}")
    target = renamed_unit(entry, name)
    hand_index.rename_line(draft, entry, target, name)
    return relocate(draft, entry, target)


def move(draft: Draft, entry: Entry, scope: str) -> Entry:
    _require_movable(entry)
    if entry.form == "command" or entry.archived:
        fault = (
            "is archived; restore it first" if entry.archived else f"is a command that only {entry.host} runs"
        )
        raise RefusedError(f"{entry.key} {fault}")
    root, scope = draft.root(scope)
    folder = os.path.join(root, ROOT_FOLDERS[entry.kind])
    if entry.scope == "agent" and scope == "project" and not draft.library.project.root_only:
        folder, scope = os.path.join(root, "agents", entry.agent, ROOT_FOLDERS[entry.kind]), "agent"
    if is_inside(entry.path, folder):
        return entry
    draft.require_free_name(entry.kind, entry.name, scope, own_path=entry.path)
    if is_inside(folder, draft.library.config.root):
        _prepare_for_sharing(draft, entry)
    hand_index.remove_line(draft, entry)
    moved = relocate(draft, entry, os.path.join(folder, os.path.relpath(unit_of(entry), entry.folder)))
    moved.scope, moved.host = scope, ""
    return moved


def relocate(draft: Draft, entry: Entry, target: str) -> Entry:
    """Move the entry's file or folder. Other hosts' symbolic links to it follow."""
    unit = unit_of(entry)
    moved = draft.planned(entry, target + entry.path[len(unit) :])
    if target != unit:
        draft.plan.move(unit, target)
        for alias in draft.aliases(entry):
            draft.plan.delete(alias)
            folder = os.path.dirname(alias)
            link = os.path.join(folder, os.path.basename(target))
            draft.plan.link(link, os.path.relpath(os.path.realpath(target), os.path.realpath(folder)))
    return moved


def _require_movable(entry: Entry) -> None:
    if entry.form == "instructions":
        raise RefusedError(f"{entry.name} is an instruction file, which hosts find by its name and place")


def _prepare_for_sharing(draft: Draft, entry: Entry) -> None:
    text = draft.text(entry)
    screen_secrets(text, entry.key)
    frontmatter = parse(text)
    keys: dict[str, Given] = {key: None for key in _CONVERSATION_KEYS if frontmatter.find(key)}
    if (source := shared_source(entry.source)) != entry.source:
        keys["source"] = source or None
    draft.rewrite(entry, lambda text: with_keys(text, entry, keys))
    for target in entry.links:
        found = draft.library.resolve_link(target)
        if found and found != entry and found.scope in ("user", "local", "agent"):
            draft.warnings.append(f"{entry.key} links to {found.key}, which teammates cannot see")
