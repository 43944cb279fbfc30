"""Updates through `.at[]`."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Index, KeyPart, Operation, Reducer, Rules

AT = (
    Rules(negative=Index.WRAPS, out_of_range=Index.DROPS, key_parts=tuple(p for p in KeyPart if p is not KeyPart.LIST))
    .valid(Condition.BROADCAST_INDEX, Condition.BROADCAST_UPDATES)
    .optional(Condition.PADDED_UPDATES)
)

CONTRACTS = [
    Contract("jax.Array.at.add", Operation.SUBSCRIPT_WRITE, "x.at[key].add(updates)", AT.but(reducer=Reducer.ADD))
]
