"""The ranking tables of the index."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from callslip.database import Connection
    from callslip.index.ranking.analysis import Batch

FORMAT = 1
SCHEMA = """
CREATE TABLE profiles (id INTEGER PRIMARY KEY, shelf TEXT, name TEXT, vector BLOB);
CREATE TABLE postings (
    shelf TEXT, term TEXT, id INTEGER, impact INTEGER, PRIMARY KEY (shelf, term, id)
) WITHOUT ROWID;
"""


def add(db: Connection, batches: Iterable[Batch]) -> None:
    for batch in batches:
        db.executemany("INSERT INTO profiles VALUES (?, ?, ?, ?)", batch.entries)
        for (number, shelf, *_), impacts in zip(batch.entries, batch.terms, strict=True):
            rows = ((shelf, term, number, impact) for term, impact in impacts.items())
            db.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", rows)


def remove(db: Connection, ids: Collection[int]) -> None:
    for table in ("profiles", "postings") if ids else ():
        db.execute(f"DELETE FROM {table} WHERE id IN ({','.join(map(str, ids))})")
