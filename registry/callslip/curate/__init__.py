"""Changing and checking entries."""
