"""The call in a graph that a TensorFlow 1 Session runs."""

from scattercheck.modes.mode import Mode

MODE = Mode(name="session")
