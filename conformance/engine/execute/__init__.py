"""Runs cases in a framework, and has the oracle judge what comes back."""
