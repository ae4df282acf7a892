"""The terminal app in which a person tends the registry."""
