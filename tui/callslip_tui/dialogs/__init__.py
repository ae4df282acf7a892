"""The screens that ask something and then close."""
