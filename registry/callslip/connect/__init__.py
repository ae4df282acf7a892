"""Wiring Callslip into hosts and git."""
