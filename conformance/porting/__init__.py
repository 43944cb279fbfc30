"""Equivalent calls between frameworks, and published claims about them."""
