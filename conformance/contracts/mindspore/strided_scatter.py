"""Strided scatter, as a recipe."""

from scattercheck.oracles.rules import Condition, Operation
from scattercheck.porting.positions import STRIDED_CELLS
from scattercheck.porting.recipe import UNCHECKED, recipe

WRITE = "mindspore.ops.tensor_scatter_update(x.reshape(-1), mindspore.Tensor(at), updates.reshape(-1)).reshape(x.shape)"

CONTRACTS = [recipe("mindspore", Operation.STRIDED_SCATTER, STRIDED_CELLS + WRITE, UNCHECKED.optional(Condition.EMPTY))]
