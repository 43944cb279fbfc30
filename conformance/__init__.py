"""Conformance suite for scatter, gather, index, mask and segment operators."""
