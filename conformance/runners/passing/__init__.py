"""The styles in which each framework takes an argument, and the keywords of its APIs."""

from scattercheck.runners.passing.jax import JAX
from scattercheck.runners.passing.mindspore import MINDSPORE
from scattercheck.runners.passing.offers import Offer, Passing
from scattercheck.runners.passing.tensorflow import TENSORFLOW
from scattercheck.runners.passing.torch import TORCH

__all__ = ["JAX", "MINDSPORE", "TENSORFLOW", "TORCH", "Offer", "Passing"]
