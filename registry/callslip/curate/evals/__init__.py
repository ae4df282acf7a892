"""Trigger tests: prompts that should and should not call for a skill."""
