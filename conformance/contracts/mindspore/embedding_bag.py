"""Embedding bags, as recipes."""

from scattercheck.oracles.rules import Condition, Operation, Reducer
from scattercheck.porting.positions import BAG_NUMBERS, BAGS
from scattercheck.porting.recipe import recipe

SEGMENTS = "mindspore.ops.unsorted_segment_{}(mindspore.ops.gather(x, index, 0), mindspore.Tensor(bags), len(sizes))"
RESULTS = {
    Reducer.ADD: SEGMENTS.format("sum"),
    Reducer.MEAN: f"({SEGMENTS.format('sum')} / mindspore.Tensor(np.maximum(sizes, 1.0))).astype(x.dtype)",
    Reducer.MAX: f"mindspore.ops.where(mindspore.Tensor(sizes > 0), {SEGMENTS.format('max')}, x.new_zeros((1,)))",
}
RULES = BAGS.optional(Condition.EMPTY)
SAYS = "NumPy works out the bags, so it needs eager execution."

CONTRACTS = [
    recipe("mindspore", Operation.EMBEDDING_BAG, BAG_NUMBERS.format("starts.asnumpy()") + result, RULES, reducer, SAYS)
    for reducer, result in RESULTS.items()
]
