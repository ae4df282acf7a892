"""The front end that hosts run on each event."""
