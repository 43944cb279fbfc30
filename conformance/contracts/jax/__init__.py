"""Contracts of JAX."""
