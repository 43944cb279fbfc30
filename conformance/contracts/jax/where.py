"""Choice between two arrays."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Operation, Rules

BROADCASTING = Rules().valid(Condition.BROADCAST_INPUT, Condition.BROADCAST_UPDATES)
# XLA's Select, to which the documentation refers, also takes a rank-0 predicate.
SELECT = Rules().optional(Condition.BROADCAST_MASK).invalid(Condition.MIXED_DTYPES)

CONTRACTS = [
    Contract(api, Operation.WHERE, f"{api}({arguments})", rules, form=form)
    for api, form, arguments, rules in (
        ("jax.numpy.where", "", "mask, updates, x", BROADCASTING),
        ("jax.numpy.where", "scalar", "mask, value, x", BROADCASTING),
        ("jax.numpy.select", "", "[mask], [updates], x", BROADCASTING),
        ("jax.lax.select", "", "mask, updates, x", SELECT),
        ("jax.lax.select_n", "", "mask, x, updates", SELECT),
    )
]
