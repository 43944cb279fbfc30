"""Gather of whole slices."""

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.contracts.tensorflow.shared import BASE, WITH_INT16, checked_by_cpu_kernel, ignoring, unchecked
from scattercheck.oracles.rules import Condition, Index, Operation, Rules

# The op's page says that an empty x is an error on CPU and GPU.
GATHER = BASE.valid(Condition.NEGATIVE_AXIS).optional(Condition.EMPTY)
# All axes of the index but the last are batch axes.
BATCHED = GATHER.but(batch_dims=-1, index_rank=range(1, 64))
TAKE = BASE.valid(Condition.NEGATIVE_AXIS)
TAKE_MODES = {"clip": Index.CLAMPS, "wrap": Index.WRAPS}
# Three shards in a row. Where the rows do not divide evenly, the first shards have one more, as the page requires.
SHARDED = """\
n = tf.shape(x)[0]
first, second = (n + 2) // 3, n - n // 3
tf.nn.embedding_lookup([x[:first], x[first:second], x[second:]], index)"""


def _gather(api: str, call: str, rules: Rules = GATHER, form: str = "", holder: Holder = Holder.TENSOR) -> Contract:
    """A bad index is an error on CPU, reads 0 on GPU, and is not checked under XLA."""
    overrides = {"compiled": unchecked(rules), "cuda": ignoring(rules)}
    return Contract(api, Operation.GATHER_SLICES, call, rules, form=form, holder=holder, overrides=overrides)


def _rows(api: str, call: str, form: str = "", holder: Holder = Holder.TENSOR, rules: Rules = GATHER) -> Contract:
    overrides = checked_by_cpu_kernel(rules)
    return Contract(api, Operation.GATHER_SLICES, call, rules, form=form, holder=holder, overrides=overrides)


CONTRACTS = [
    _gather("tf.gather", "tf.gather(x, index, axis=axis)"),
    _gather("tf.gather", "tf.gather(x, index, axis=axis, batch_dims=batch_dims)", form="batch_dims"),
    _gather("tf.gather", "tf.gather(x, index, batch_dims=batch_dims)", form="default axis"),
    # The page does not say what the default axis is where batch_dims is negative.
    _gather("tf.gather", "tf.gather(x, index, axis=len(index.shape) - 1, batch_dims=-1)", BATCHED, "batch_dims=-1"),
    _gather("tf.gather", "tf.gather(x, index, axis=tf.constant(axis, tf.int64))", form="tensor axis"),
    _gather("tf.gather", "tf.gather(x, position, axis=axis)", form="integer"),
    _gather("tf.gather", "tf.gather(x, index, batch_dims=batch_dims)", form="variable", holder=Holder.VARIABLE),
    _gather("tf.compat.v1.batch_gather", "tf.compat.v1.batch_gather(x, index)", BATCHED),
    _gather("tf.Variable.sparse_read", "x.sparse_read(index)", holder=Holder.VARIABLE),
    _gather(
        "tf.raw_ops.GatherV2",
        "tf.raw_ops.GatherV2(params=x, indices=index, axis=axis, batch_dims=batch_dims)",
        GATHER.but(index_dtypes=WITH_INT16),
    ),
    _rows("tf.raw_ops.Gather", "tf.raw_ops.Gather(params=x, indices=index)"),
    *(
        _rows(
            "tf.raw_ops.ResourceGather",
            f"tf.raw_ops.ResourceGather(resource=x.handle, indices=index, dtype=x.dtype{keyword})",
            form,
            Holder.VARIABLE,
            # The page says nothing of the shapes that batch_dims needs.
            GATHER.not_stated(Condition.BAD_SHAPE) if form else GATHER,
        )
        for form, keyword in {"": "", "batch_dims": ", batch_dims=batch_dims"}.items()
    ),
    _rows("tf.nn.embedding_lookup", "tf.nn.embedding_lookup(x, index)"),
    _rows("tf.nn.embedding_lookup", "tf.nn.embedding_lookup(x, index)", "variable", Holder.VARIABLE),
    Contract(
        "tf.nn.embedding_lookup",
        Operation.GATHER_SLICES,
        "tf.nn.embedding_lookup(x, index, max_norm=max_norm)",
        GATHER,
        form="max_norm",
        # The oracle has no derivative of a norm.
        overrides=checked_by_cpu_kernel(GATHER)
        | dict.fromkeys(("grad", "compiled-grad"), GATHER.undefined(Condition.NORM_LIMIT)),
    ),
    *(
        Contract(
            "tf.experimental.numpy.take",
            Operation.GATHER_SLICES,
            f'tf.experimental.numpy.take(x, index{"" if flat else ", axis=axis"}, mode="{mode}")',
            TAKE.but(negative=policy, out_of_range=policy, flat=flat),
            form=f"{mode} flat" if flat else mode,
        )
        for flat in (False, True)
        for mode, policy in TAKE_MODES.items()
    ),
    # The page does not say what becomes of an id that no shard has.
    _rows(
        "tf.nn.embedding_lookup",
        SHARDED,
        "shards",
        rules=GATHER.but(negative=Index.NOT_STATED, out_of_range=Index.NOT_STATED),
    ),
]
