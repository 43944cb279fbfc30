"""Rules that JAX states once, for all that is built on its indexing."""

from scattercheck.oracles.dtype_names import INTEGERS
from scattercheck.oracles.rules import Condition, Index, KeyPart, Rules

# The pages ask for indices of an integer dtype, and never for a particular one.
BASE = Rules(index_dtypes=("int64", *(name for name in INTEGERS if name != "int64")))
NUMPY_LIKE = BASE.but(negative=Index.WRAPS).valid(Condition.NEGATIVE_AXIS)
# JAX documents that it refuses a bare list as a subscript.
SUBSCRIPT = NUMPY_LIKE.but(key_parts=tuple(part for part in KeyPart if part is not KeyPart.LIST)).valid(
    Condition.BROADCAST_INDEX
)

# Where a call promises sorted coordinates, it sorts them first.
IN_ORDER = "order = jax.numpy.lexsort(index.T[::-1])\n"
MATRIX = range(2, 3)


def outside(rules: Rules, policy: Index) -> Rules:
    """The rules of a call in which a negative index is just another one out of range."""
    return rules.but(negative=policy, out_of_range=policy)


def under_transformations(rules: Rules, *, promised: bool = False) -> dict[str, Rules]:
    """A traced mask is refused under jit. Indices that were `promised` in range have no right gradient outside it."""
    unmasked = tuple(part for part in rules.key_parts if part is not KeyPart.MASK)
    grad = rules.but(out_of_range=Index.UNDEFINED) if promised else rules
    return {"compiled": rules.but(key_parts=unmasked), "grad": grad, "compiled-grad": grad.but(key_parts=unmasked)}
