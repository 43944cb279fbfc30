"""XLA's general gather, with the dimension numbers of an N-d gather."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import outside
from scattercheck.oracles.rules import Condition, Index, Operation, Rules, Vacant

# XLA requires a slice to fit into the operand even if none is taken, so an indexed axis cannot be empty.
SLICES = Rules(vacant=Vacant.NAN).optional(Condition.EMPTY)
PLAIN = """\
axes = tuple(range(index.shape[-1]))
window = tuple(range(index.ndim - 1, index.ndim - 1 + x.ndim - len(axes)))
dims = jax.lax.GatherDimensionNumbers(window, axes, axes)
jax.lax.gather(x, index, dims, (1,) * len(axes) + x.shape[len(axes) :]{})"""
BATCHED = """\
paired, used = tuple(range(batch_dims)), batch_dims + index.shape[-1]
axes, window = tuple(range(batch_dims, used)), tuple(range(index.ndim - 1, index.ndim - 1 + x.ndim - used))
dims = jax.lax.GatherDimensionNumbers(window, axes, axes, paired, paired)
jax.lax.gather(x, index, dims, (1,) * used + x.shape[used:], mode="fill")"""

CONTRACTS = [
    Contract("jax.lax.gather", Operation.GATHER_ND, call, outside(SLICES, policy), form=form)
    for form, call, policy in (
        ("", PLAIN.format(""), Index.UNDEFINED),
        ("clip", PLAIN.format(', mode="clip"'), Index.CLAMPS),
        ("fill", PLAIN.format(', mode="fill"'), Index.DROPS),
        ("fill value", PLAIN.format(', mode="fill", fill_value=fill'), Index.DROPS),
        ("batched", BATCHED, Index.DROPS),
    )
]
