"""Changes that take several steps: ask, write, and deal with a refusal."""
