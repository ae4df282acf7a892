"""Settings, and the TOML files that they come from."""
