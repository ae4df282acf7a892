"""Finding out what each agent is given, and why something does not reach it."""
