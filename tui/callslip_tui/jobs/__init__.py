"""Changes that take several steps: ask, write, and deal with a refusal.

They import the form and the write path only when they run, which keeps the first paint quick.
"""
