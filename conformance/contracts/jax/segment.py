"""Segment reductions."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import BASE
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Vacant

# No shape is required of the ids, and data of one slice is broadcast to them.
SEGMENT = BASE.but(
    include_self=False, negative=Index.DROPS, out_of_range=Index.DROPS, index_rank=range(1, 2)
).not_stated(Condition.BAD_SHAPE)
# The documentation does not give the minimum or the maximum of an empty segment.
FUNCTIONS = {
    "sum": SEGMENT.but(reducer=Reducer.ADD, vacant=Vacant.ZERO),
    "prod": SEGMENT.but(reducer=Reducer.MUL, vacant=Vacant.ONE),
    "min": SEGMENT.but(reducer=Reducer.MIN),
    "max": SEGMENT.but(reducer=Reducer.MAX),
}

CONTRACTS = [
    Contract(
        f"jax.ops.segment_{name}",
        Operation.SEGMENT,
        f"jax.ops.segment_{name}(x, index{options})",
        form_rules,
        form=form,
        says="Ids outside 0..num_segments-1 are dropped by default.",
    )
    for name, rules in FUNCTIONS.items()
    for form, options, form_rules in (
        ("", ", count", rules),
        # The default count is one more than the largest id, and no ids have no largest.
        ("inferred count", "", rules.optional(Condition.EMPTY)),
        ("sorted", ", count, indices_are_sorted=True", rules.undefined(Condition.UNSORTED)),
        ("unique", ", count, unique_indices=True", rules.undefined(Condition.DUPLICATES)),
        # Each bucket has a result of its own, so many buckets would only run out of memory.
        ("buckets", ", count, bucket_size=index.size // 3 + 1", rules),
        ("clip", ', count, mode="clip"', rules.but(negative=Index.CLAMPS, out_of_range=Index.CLAMPS)),
    )
]
