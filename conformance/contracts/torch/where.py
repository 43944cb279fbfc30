"""Where and masked fill."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.torch.masked_select import BOTH_WAYS
from scattercheck.contracts.torch.nonzero import TUPLE
from scattercheck.contracts.torch.spellings import into_out, page, with_methods
from scattercheck.oracles.rules import Condition, Operation, Rules

OPERATION = Operation.WHERE


def rank_0_tensor(rules: Rules) -> Rules:
    """The fills have an overload that takes the value as a tensor, which their pages do not mention."""
    return rules.but(updates_rank=range(1)).optional(Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES)


WHERE = Contract(
    "torch.where",
    OPERATION,
    "torch.where(mask, updates, x)",
    BOTH_WAYS.valid(Condition.SCALAR_UPDATES, Condition.BROADCAST_UPDATES),
    says="All three arguments broadcast against each other.",
)

CONTRACTS = [
    WHERE,
    replace(WHERE, call="torch.where(mask, value, x)", form="scalar"),
    replace(WHERE, call="torch.where(~mask, x, value)", form="scalar other"),
    into_out(WHERE),
    Contract("torch.where", Operation.NONZERO, "torch.stack(torch.where(x), 1)", TUPLE, "condition only"),
    replace(WHERE, api="torch.Tensor.where", call="updates.where(mask, x)", source=page(WHERE.api)),
    replace(WHERE, api="torch.Tensor.where", call="x.where(~mask, value)", form="scalar other", source=page(WHERE.api)),
    *with_methods(Contract("torch.masked_fill", OPERATION, "torch.masked_fill(x, mask, value)", BOTH_WAYS), Rules()),
    *with_methods(
        Contract(
            "torch.masked_fill", OPERATION, "torch.masked_fill(x, mask, updates)", rank_0_tensor(BOTH_WAYS), "tensor"
        ),
        in_place=rank_0_tensor(Rules()),
    ),
]
