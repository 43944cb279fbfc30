"""Segment reductions."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.mindspore.common import BASE, EITHER_INDEX, FROM_RANK_1, VECTOR
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Vacant

OPERATION = Operation.SEGMENT

IDS = BASE.but(rank=FROM_RANK_1, index_rank=FROM_RANK_1, negative=Index.RAISES)
UNSORTED = {
    "sum": IDS.but(reducer=Reducer.ADD, vacant=Vacant.ZERO, negative=Index.DROPS),
    "prod": IDS.but(reducer=Reducer.MUL, vacant=Vacant.ONE),
    "max": IDS.but(reducer=Reducer.MAX, vacant=Vacant.LOWEST, include_self=False),
    "min": IDS.but(reducer=Reducer.MIN, vacant=Vacant.HIGHEST, include_self=False),
}
IN_ORDER = EITHER_INDEX.but(
    rank=FROM_RANK_1, index_rank=VECTOR, negative=Index.RAISES, vacant=Vacant.ZERO, include_self=False
).invalid(Condition.UNSORTED, Condition.OTHER_RANK)
SORTED = {
    "Sum": IN_ORDER.but(reducer=Reducer.ADD, include_self=True),
    "Prod": IN_ORDER.but(reducer=Reducer.MUL, vacant=Vacant.ONE, include_self=True),
    "Max": IN_ORDER.but(reducer=Reducer.MAX),
    "Min": IN_ORDER.but(reducer=Reducer.MIN),
    "Mean": IN_ORDER.but(reducer=Reducer.MEAN),
}
SPARSE_MEAN = SORTED["Mean"].but(index_dtypes=BASE.index_dtypes)

CONTRACTS = [
    *(
        Contract(
            f"mindspore.ops.unsorted_segment_{name}",
            OPERATION,
            f"mindspore.ops.unsorted_segment_{name}(x, index, count)",
            rules,
        )
        for name, rules in UNSORTED.items()
    ),
    *(
        Contract(
            f"mindspore.Tensor.unsorted_segment_{name}", OPERATION, f"x.unsorted_segment_{name}(index, count)", rules
        )
        for name, rules in UNSORTED.items()
        if name != "sum"
    ),
    *(
        Contract(
            f"mindspore.ops.Segment{name}",
            OPERATION,
            f"mindspore.ops.Segment{name}()(x, index)",
            rules,
            # The pages say that there is no gradient for complex input.
            overrides={"grad": rules.undefined(Condition.COMPLEX)},
        )
        for name, rules in SORTED.items()
    ),
    Contract(
        "mindspore.ops.sparse_segment_mean",
        OPERATION,
        "mindspore.ops.sparse_segment_mean(x, rows, index)",
        SPARSE_MEAN,
        overrides={
            "cuda": SPARSE_MEAN.but(negative=Index.NOT_STATED, out_of_range=Index.NOT_STATED).undefined(
                Condition.UNSORTED
            )
        },
    ),
]
