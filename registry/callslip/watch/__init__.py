"""Keeping the index and the generated files current while files change."""
