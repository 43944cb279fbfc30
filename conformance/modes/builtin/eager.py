"""The call as it stands. Every other mode is held against this one."""

from scattercheck.modes.mode import Mode

MODE = Mode(name="eager", reference=None, strict=True)
