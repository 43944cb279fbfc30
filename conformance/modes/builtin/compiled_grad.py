"""Gradients of a compiled call. Programs are as in `grad`."""

from scattercheck.modes.builtin.grad import Gradient

# It joins two modes that have checks of their own, and so gets less work.
MODE = Gradient(name="compiled-grad", reference="grad", rule_keys=("grad", "compiled"), work=0.6)
