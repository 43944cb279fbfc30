"""Compress and extract."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Operation, Rules, Vacant

# A mask that is too long is cut: always by extract, and by compress if the rest of it is false.
EXTRACT = (
    Rules(flat=True, vacant=Vacant.ZERO)
    .valid(Condition.SHORT_MASK, Condition.NEGATIVE_AXIS)
    .not_stated(Condition.BAD_SHAPE)
)
COMPRESS = EXTRACT.but(flat=False, index_rank=range(1, 2))

CONTRACTS = [
    Contract(api, Operation.BOOLEAN_MASK, call, rules, form=form)
    for api, form, call, rules in (
        ("jax.numpy.compress", "", "jax.numpy.compress(mask, x, axis)", COMPRESS),
        ("jax.numpy.compress", "flat", "jax.numpy.compress(mask.ravel(), x)", EXTRACT),
        ("jax.Array.compress", "", "x.compress(mask, axis)", COMPRESS),
        ("jax.numpy.extract", "", "jax.numpy.extract(mask, x)", EXTRACT),
        ("jax.numpy.compress", "size", "jax.numpy.compress(mask, x, axis, size=count)", COMPRESS),
        (
            "jax.numpy.compress",
            "fill value",
            "jax.numpy.compress(mask, x, axis, size=count, fill_value=fill)",
            COMPRESS,
        ),
        ("jax.numpy.extract", "size", "jax.numpy.extract(mask, x, size=count)", EXTRACT),
        ("jax.numpy.extract", "fill value", "jax.numpy.extract(mask, x, size=count, fill_value=fill)", EXTRACT),
    )
]
