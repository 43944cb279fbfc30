"""The cases of a check."""
