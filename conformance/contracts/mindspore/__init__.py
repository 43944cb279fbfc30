"""Contracts of MindSpore."""
