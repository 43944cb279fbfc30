"""What the recipes of several frameworks share: NumPy works out the positions, and the framework moves the data."""

from scattercheck.oracles.rules import Condition, Vacant
from scattercheck.porting.recipe import UNCHECKED, VECTOR

# The maximum of a segment starts from the lowest finite value, and the mean of integers is not an integer.
BAGS = UNCHECKED.but(rank=range(2, 3), index_rank=VECTOR, include_self=False, vacant=Vacant.ZERO).undefined(
    Condition.INFINITY, Condition.INTEGER_DIVISION
)
# With `starts` as a NumPy array, it gives the size of each bag as a column, and the bag of each index.
BAG_NUMBERS = """\
sizes = np.diff({}, append=index.shape[0]).astype(np.int64)
bags, sizes = np.arange(len(sizes), dtype=np.int32).repeat(sizes), sizes[:, None]
"""
STRIDED_CELLS = "at = position + np.tensordot(strides, np.indices(window), 1).reshape(-1, 1)\n"
