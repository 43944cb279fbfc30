"""Contracts of PyTorch."""
