"""Scatter of whole rows: into variables, and the in-place raw ops."""

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.contracts.tensorflow.shared import BASE, N_D, NUMBERS, PAGES, VECTOR, checked_by_cpu_kernel
from scattercheck.oracles.dtype_names import FLOATS
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules

REDUCERS = {
    "update": Reducer.ASSIGN,
    "add": Reducer.ADD,
    "sub": Reducer.SUB,
    "mul": Reducer.MUL,
    "div": Reducer.DIV,
    "min": Reducer.MIN,
    "max": Reducer.MAX,
}
_ORDERED = (*FLOATS, "int32", "int64")
REF_DTYPES = {**dict.fromkeys(REDUCERS, NUMBERS), "update": (), "min": _ORDERED, "max": _ORDERED}

ROWS = BASE.valid(Condition.SCALAR_UPDATES)
# These pages leave out the rank-0 updates that the ops behind them document.
FULL_ROWS = BASE.optional(Condition.SCALAR_UPDATES)
INDEXED_SLICES = FULL_ROWS.but(index_rank=VECTOR)
BATCHED = N_D.but(batch_dims=-1, index_rank=range(1, 64)).optional(Condition.SCALAR_UPDATES)
IN_PLACE = BASE.but(index_rank=VECTOR, index_dtypes=("int32",), negative=Index.NOT_STATED).undefined(
    Condition.DUPLICATES
)


def _locking(
    api: str, call: str, rules: Rules, holder: Holder, dtypes: tuple[str, ...] = (), source: str = ""
) -> list[Contract]:
    """The call with and without a lock. It has {} in place of the keyword."""
    return [
        Contract(
            api,
            Operation.SCATTER_SLICES,
            call.format(f"use_locking={locks}"),
            rules,
            form=f"use_locking={locks}",
            writes="x",
            holder=holder,
            dtypes=dtypes,
            source=source,
            overrides=checked_by_cpu_kernel(rules),
            locks=locks,
        )
        for locks in (False, True)
    ]


def _into_variables(name: str, reducer: Reducer) -> list[Contract]:
    function, ref, resource = (
        f"tf.compat.v1.scatter_{name}",
        f"tf.raw_ops.Scatter{name.title()}",
        f"tf.raw_ops.ResourceScatter{name.title()}",
    )
    rows = ROWS.but(reducer=reducer)
    terse = name in ("add", "update")
    return [
        *_locking(
            function,
            f"{function}(x, index, updates, {{}})",
            FULL_ROWS.but(reducer=reducer) if terse else rows,
            Holder.VARIABLE_OR_REF,
            () if terse else REF_DTYPES[name],
        ),
        *_locking(
            f"tf.Variable.scatter_{name}",
            f"x.scatter_{name}(tf.IndexedSlices(updates, index), {{}})",
            INDEXED_SLICES.but(reducer=reducer),
            Holder.VARIABLE_OR_REF,
            source=f"{PAGES}/compat/v1/scatter_{name}",
        ),
        *_locking(ref, f"{ref}(ref=x, indices=index, updates=updates, {{}})", rows, Holder.REF, REF_DTYPES[name]),
        Contract(
            resource,
            Operation.SCATTER_SLICES,
            f"{resource}(resource=x.handle, indices=index, updates=updates)",
            rows,
            writes="x",
            returns=False,
            holder=Holder.VARIABLE,
            dtypes=() if name == "update" else NUMBERS,
            overrides=checked_by_cpu_kernel(rows),
        ),
    ]


CONTRACTS = [
    *(contract for name, reducer in REDUCERS.items() for contract in _into_variables(name, reducer)),
    *_locking(
        "tf.compat.v1.batch_scatter_update",
        "tf.compat.v1.batch_scatter_update(x, index, updates, {})",
        BATCHED,
        Holder.VARIABLE_OR_REF,
    ),
    *_locking(
        "tf.Variable.batch_scatter_update",
        "x.batch_scatter_update(tf.IndexedSlices(updates, index), {})",
        BATCHED,
        Holder.VARIABLE_OR_REF,
    ),
    # The op definitions call the result an alias of x, and undefined for duplicates, while a compiler may copy x.
    # So these get a copy to work on, as in TensorFlow's own wrappers.
    *(
        Contract(
            f"tf.raw_ops.Inplace{name.title()}",
            Operation.SCATTER_SLICES,
            f"tf.raw_ops.Inplace{name.title()}(x=tf.raw_ops.DeepCopy(x=x), i=index, v=updates)",
            rules := IN_PLACE.but(reducer=REDUCERS[name]),
            overrides=checked_by_cpu_kernel(rules),
        )
        for name in ("update", "add", "sub")
    ),
]
