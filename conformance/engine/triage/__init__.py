"""Tells which failures are one fault, and whether the baseline knows it."""
