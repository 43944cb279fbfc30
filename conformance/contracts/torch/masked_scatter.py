"""Masked scatter."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.masked_select import BOTH_WAYS
from scattercheck.contracts.torch.spellings import with_methods
from scattercheck.oracles.rules import Operation, Rules

CONTRACTS = with_methods(
    Contract(
        "torch.masked_scatter",
        Operation.MASKED_SCATTER,
        "torch.masked_scatter(x, mask, updates)",
        BOTH_WAYS,
        says="The source must have an element for each true element of the broadcast mask. They are taken in order.",
    ),
    # Broadcasting never changes the shape of a tensor that is updated in place.
    in_place=Rules(),
)
