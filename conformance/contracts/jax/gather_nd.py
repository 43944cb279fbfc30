"""XLA's general gather, with the dimension numbers of an N-d gather."""

from scattercheck.contracts.contract import Contract
from scattercheck.contracts.jax.indexing import BASE, IN_ORDER, MATRIX, outside
from scattercheck.oracles.rules import Condition, Index, Operation, Vacant

# XLA requires a slice to fit into the operand even if none is taken, so an indexed axis cannot be empty.
SLICES = BASE.but(vacant=Vacant.NAN).optional(Condition.EMPTY)
FILLED = outside(SLICES, Index.DROPS)
PLAIN = """\
axes = tuple(range(index.shape[-1]))
kept = tuple(range(index.ndim - 1, index.ndim - 1 + x.ndim - len(axes)))
dims = jax.lax.GatherDimensionNumbers(kept, axes, axes)
jax.lax.gather(x, {}, dims, (1,) * len(axes) + x.shape[len(axes) :]{})"""
BATCHED = """\
paired, used = tuple(range(batch_dims)), batch_dims + index.shape[-1]
axes, kept = tuple(range(batch_dims, used)), tuple(range(index.ndim - 1, index.ndim - 1 + x.ndim - used))
dims = jax.lax.GatherDimensionNumbers(kept, axes, axes, paired, paired)
jax.lax.gather(x, index, dims, (1,) * used + x.shape[used:], mode="fill")"""
SORTED = IN_ORDER + PLAIN.format("index[order]", ', indices_are_sorted=True, mode="fill"') + "[order.argsort()]"

CONTRACTS = [
    Contract("jax.lax.gather", Operation.GATHER_ND, call, rules, form=form)
    for form, call, rules in (
        ("", PLAIN.format("index", ""), outside(SLICES, Index.UNDEFINED)),
        ("clip", PLAIN.format("index", ', mode="clip"'), outside(SLICES, Index.CLAMPS)),
        ("fill", PLAIN.format("index", ', mode="fill"'), FILLED),
        ("fill value", PLAIN.format("index", ', mode="fill", fill_value=fill'), FILLED),
        ("batched", BATCHED, FILLED),
        ("sorted", SORTED, FILLED.but(index_rank=MATRIX)),
    )
]
