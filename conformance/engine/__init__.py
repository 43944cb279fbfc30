"""Runs checks: draws cases, has them executed, judges them and turns failures into findings."""
