"""One file for each mode, under its name."""
