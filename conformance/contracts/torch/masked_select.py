"""Masked select."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.spellings import into_out, with_method
from scattercheck.oracles.rules import Condition, Operation, Rules

BOTH_WAYS = Rules().valid(Condition.BROADCAST_INPUT)

SELECT = Contract(
    "torch.masked_select",
    Operation.MASKED_SELECT,
    "torch.masked_select(x, mask)",
    BOTH_WAYS,
    says="The input and the mask broadcast against each other.",
)

CONTRACTS = [*with_method(SELECT), into_out(SELECT)]
