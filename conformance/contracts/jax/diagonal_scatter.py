"""Writes to the main diagonal."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Operation, Rules

FILL = Rules().valid(Condition.RESHAPED_UPDATES, Condition.CYCLED_UPDATES)

CONTRACTS = [
    Contract(
        "jax.numpy.fill_diagonal",
        Operation.DIAGONAL_SCATTER,
        f"jax.numpy.fill_diagonal(x, {values}, inplace=False)",
        FILL,
        form=form,
        says="An array of values is flattened and repeated to fill the diagonal.",
    )
    for form, values in (("", "value"), ("array", "updates"))
]
