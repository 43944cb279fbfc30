"""Slice scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import with_method
from scattercheck.oracles.rules import Condition, Operation, Rules

CONTRACTS = with_method(
    Contract(
        "torch.slice_scatter",
        Operation.SLICE_SCATTER,
        "torch.slice_scatter(x, updates, axis, start, stop, step)",
        Rules().optional(Condition.NEGATIVE_STEP, Condition.SLICE_PAST_END),
        says="The result is a copy of the input, with the source in start:end:step of one axis.",
    )
)
