"""Facts about the coding agents that Callslip serves."""
