"""A registry of skills, memories and rules for coding agents."""
