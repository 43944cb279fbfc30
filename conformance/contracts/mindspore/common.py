"""What the contracts of several operations share."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.oracles.rules import Condition, Index, Reducer, Rules

# MindSpore's operator pages promise nothing for empty tensors, and many operators refuse them on purpose.
# Where a page names no index dtype, its examples use int32.
BASE = Rules(index_dtypes=("int32",)).optional(Condition.EMPTY)
EITHER_INDEX = BASE.but(index_dtypes=("int32", "int64"))

VECTOR = range(1, 2)
FROM_RANK_1 = range(1, 64)
FROM_RANK_2 = range(2, 64)

# By the last word of an API's name.
REDUCERS = {
    "update": Reducer.ASSIGN,
    "add": Reducer.ADD,
    "sub": Reducer.SUB,
    "mul": Reducer.MUL,
    "div": Reducer.DIV,
    "max": Reducer.MAX,
    "min": Reducer.MIN,
}


def outside(rules: Rules, policy: Index) -> Rules:
    """One rule for every index outside 0..n-1."""
    return rules.but(negative=policy, out_of_range=policy)


def in_place(contract: Contract, locked_call: str = "") -> list[Contract]:
    """The forms of an API that updates a Parameter or a plain Tensor, and may have an option to lock it."""
    tensor = replace(contract, form="tensor", writes="x")
    parameter = replace(tensor, form="parameter", holder=Holder.VARIABLE)
    locked = [replace(parameter, form="locked", call=locked_call, locks=True)] if locked_call else []
    return [parameter, tensor, *locked]
