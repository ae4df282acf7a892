"""From what a person said to a proposed memory."""
