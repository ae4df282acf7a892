"""The screens in the top bar."""
