"""Embedding bags, as recipes."""

from scattercheck.oracles.rules import Operation, Reducer
from scattercheck.porting.positions import BAG_NUMBERS, BAGS
from scattercheck.porting.recipe import recipe

SEGMENTS = "tf.math.unsorted_segment_{}(tf.gather(x, index), bags, len(sizes))"
RESULTS = {
    Reducer.ADD: SEGMENTS.format("sum"),
    Reducer.MEAN: f"{SEGMENTS.format('sum')} / tf.cast(np.maximum(sizes, 1), x.dtype)",
    Reducer.MAX: f"tf.where(sizes > 0, {SEGMENTS.format('max')}, tf.zeros((), x.dtype))",
}
SAYS = "NumPy works out the bags, so it needs eager execution."

CONTRACTS = [
    recipe("tf", Operation.EMBEDDING_BAG, BAG_NUMBERS.format("starts.numpy()") + result, BAGS, reducer, SAYS)
    for reducer, result in RESULTS.items()
]
