"""Strided scatter, as a recipe."""

from scattercheck.oracles.rules import Condition, Operation
from scattercheck.porting.positions import STRIDED_CELLS
from scattercheck.porting.recipe import UNCHECKED, recipe

WRITE = "tf.reshape(tf.tensor_scatter_nd_update(tf.reshape(x, [-1]), at, tf.reshape(updates, [-1])), x.shape)"

CONTRACTS = [recipe("tf", Operation.STRIDED_SCATTER, STRIDED_CELLS + WRITE, UNCHECKED.optional(Condition.EMPTY))]
