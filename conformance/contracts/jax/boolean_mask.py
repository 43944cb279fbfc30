"""Compress and extract."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Operation, Rules

# A mask that is too long is cut: always by extract, and by compress if the rest of it is false.
EXTRACT = Rules(flat=True).valid(Condition.SHORT_MASK, Condition.NEGATIVE_AXIS).not_stated(Condition.BAD_SHAPE)
COMPRESS = EXTRACT.but(flat=False, index_rank=range(1, 2))

CONTRACTS = [
    Contract(api, Operation.BOOLEAN_MASK, call, rules, form=form)
    for api, form, call, rules in (
        ("jax.numpy.compress", "", "jax.numpy.compress(mask, x, axis)", COMPRESS),
        ("jax.numpy.compress", "flat", "jax.numpy.compress(mask.ravel(), x)", EXTRACT),
        ("jax.Array.compress", "", "x.compress(mask, axis)", COMPRESS),
        ("jax.numpy.extract", "", "jax.numpy.extract(mask, x)", EXTRACT),
    )
]
