"""Masked scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Operation, Rules

# The mask needs the size of the array, not its shape. Nothing is said of repeating no values at all.
PLACE = (
    Rules()
    .valid(Condition.CYCLED_UPDATES)
    .optional(Condition.EMPTY)
    .not_stated(Condition.BROADCAST_MASK, Condition.BROADCAST_INPUT, Condition.BAD_SHAPE)
)

CONTRACTS = [
    Contract(
        "jax.numpy.place",
        Operation.MASKED_SCATTER,
        "jax.numpy.place(x, mask, updates, inplace=False)",
        PLACE,
        says="Spare values are cut off, and too few are repeated.",
    )
]
