"""The `callslip` command."""
