"""What an agent is given, and when."""
