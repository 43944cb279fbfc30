"""The forms in which each framework takes an argument."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Passing:
    pass


TORCH = TENSORFLOW = MINDSPORE = JAX = Passing()
