"""The files in which `prompt --into` keeps a block."""

import os

from callslip.state.store import State


def add_block_file(state: State, project: str, path: str) -> None:
    state.begin().execute("INSERT OR IGNORE INTO blocks VALUES (?, ?)", (project, os.fsencode(path)))
    state.commit()


def block_files(state: State, project: str) -> list[str]:
    """Each path is relative to the project's top, unless it lies outside."""
    if not state.exists:
        return []
    rows = state.db.execute("SELECT path FROM blocks WHERE project = ?", (project,))
    return [os.fsdecode(path) for (path,) in rows]
