"""The call under a compiler that generates code."""

from scattercheck.modes.mode import Mode

MODE = Mode(name="compiled")
