"""Scatter of whole rows."""

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

ROWS = Rules(negative=Index.RAISES, index_dtypes=("int32", "int64")).valid(Condition.SCALAR_UPDATES)

CONTRACTS = [
    Contract(
        "tf.compat.v1.scatter_mul",
        Operation.SCATTER_SLICES,
        f"tf.compat.v1.scatter_mul(x, index, updates, use_locking={locks})",
        ROWS.but(reducer=Reducer.MUL),
        form=f"use_locking={locks}",
        writes="x",
        holder=Holder.VARIABLE_OR_REF,
        locks=locks,
    )
    for locks in (False, True)
]
