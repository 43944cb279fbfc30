"""The call traced into the framework's own graph."""

from scattercheck.modes.mode import Mode

MODE = Mode(name="graph")
