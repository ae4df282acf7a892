"""The SQLite cache of entries, and ranking over it. Deleting it loses nothing."""
