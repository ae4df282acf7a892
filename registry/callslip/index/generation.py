"""Telling whether the index holds other files than before, whichever process read them."""

from callslip.index.store import Store


def generation(store: Store) -> tuple[int, int]:
    """A file that is read again gets a higher id, and one that is gone lowers the count."""
    count, newest = store.db.execute("SELECT count(*), max(id) FROM files").fetchone()
    return count, newest or 0
