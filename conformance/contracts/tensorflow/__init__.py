"""Contracts of TensorFlow."""
