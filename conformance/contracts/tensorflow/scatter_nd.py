"""N-d index scatter: into a new tensor, and into variables."""

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.contracts.tensorflow.shared import (
    N_D,
    NUMBERS,
    PAGES,
    POLICY_SINCE,
    WITH_INT16,
    checked_by_cpu_kernel,
    ignoring,
    policies,
)
from scattercheck.oracles.rules import Condition, Operation, Reducer, Rules, Winner

REDUCERS = {"update": Reducer.ASSIGN, "add": Reducer.ADD, "sub": Reducer.SUB, "min": Reducer.MIN, "max": Reducer.MAX}
POLICY = 'A bad index is an error on CPU by default and with "ERROR". It is skipped on GPU, and with "IGNORE".'

# The index is a list of coordinate vectors, never a single one.
LISTED = N_D.but(index_rank=range(2, 64))
# Its shape is [d_0, ..., K] with 0 < K <= the rank of x.
VARIABLE = LISTED.invalid(Condition.ZERO_DEPTH)


def _new_tensor(api: str, arguments: str, rules: Rules, source: str = "") -> list[Contract]:
    """One form for each `bad_indices_policy`."""
    return [
        Contract(
            api,
            Operation.SCATTER_ND,
            f"{api}({arguments}{keyword})",
            own,
            form=form,
            source=source,
            says=POLICY,
            since=since,
            overrides={"cuda": ignoring(own).but(winner=Winner.ANY)},
        )
        for form, keyword, own, since in policies(rules)
    ]


def _options(rules: Rules, policy: bool) -> list[tuple[str, Rules, str]]:
    """The keywords of an op on a variable, each with its rules and its first release."""
    locking = [(f"use_locking={locks}", rules, "") for locks in (False, True)]
    return [*locking, ('bad_indices_policy="IGNORE"', ignoring(rules), POLICY_SINCE)] if policy else locking


def _into_variable(api: str, arguments: str, name: str, holder: Holder, dtypes: tuple[str, ...] = ()) -> list[Contract]:
    return [
        Contract(
            api,
            Operation.SCATTER_ND,
            f"{api}({arguments}, {keyword})",
            rules,
            form=keyword.replace('"', ""),
            writes="x",
            returns=holder is not Holder.VARIABLE,
            holder=holder,
            dtypes=dtypes,
            # The raw ops list the policy, and refer to this page for details.
            source=f"{PAGES}/scatter_nd" if since else "",
            since=since,
            overrides=checked_by_cpu_kernel(rules),
            locks=keyword == "use_locking=True",
        )
        for keyword, rules, since in _options(VARIABLE.but(reducer=REDUCERS[name]), policy=".raw_ops." in api)
    ]


def _into_variables(name: str) -> list[Contract]:
    rules, dtypes = VARIABLE.but(reducer=REDUCERS[name]), () if name == "update" else NUMBERS
    rest = "indices=index, updates=updates"
    function = _into_variable(
        f"tf.compat.v1.scatter_nd_{name}", "x, index, updates", name, Holder.VARIABLE_OR_REF, dtypes
    )
    return [
        *(function if name in ("update", "add", "sub") else ()),
        Contract(
            f"tf.Variable.scatter_nd_{name}",
            Operation.SCATTER_ND,
            f"x.scatter_nd_{name}(index, updates)",
            rules,
            writes="x",
            holder=Holder.VARIABLE_OR_REF,
            overrides=checked_by_cpu_kernel(rules),
        ),
        *_into_variable(f"tf.raw_ops.ScatterNd{name.title()}", f"ref=x, {rest}", name, Holder.REF, dtypes),
        *_into_variable(f"tf.raw_ops.ResourceScatterNd{name.title()}", f"ref=x.handle, {rest}", name, Holder.VARIABLE),
    ]


CONTRACTS = [
    *_new_tensor("tf.scatter_nd", "index, updates, shape", N_D.but(reducer=Reducer.ADD, index_dtypes=WITH_INT16)),
    *_new_tensor("tf.tensor_scatter_nd_add", "x, index, updates", N_D.but(reducer=Reducer.ADD)),
    *_new_tensor("tf.tensor_scatter_nd_sub", "x, index, updates", N_D.but(reducer=Reducer.SUB)),
    *(
        contract
        for name in ("min", "max")
        for contract in _new_tensor(
            f"tf.tensor_scatter_nd_{name}",
            "x, index, updates",
            LISTED.but(reducer=REDUCERS[name]),
            source=f"{PAGES}/raw_ops/TensorScatterUpdate",
        )
    ),
    Contract(
        "tf.tensor_scatter_nd_update",
        Operation.SCATTER_ND,
        "tf.tensor_scatter_nd_update(x, index, updates)",
        LISTED,
        says="A bad index is an error on CPU, and is skipped on GPU.",
        overrides={"cuda": ignoring(LISTED)},
    ),
    *_new_tensor(
        "tf.raw_ops.TensorScatterUpdate",
        "tensor=x, indices=index, updates=updates",
        LISTED.but(winner=Winner.LAST, index_dtypes=(*WITH_INT16, "uint16")),
    ),
    *(
        Contract(
            "tf.raw_ops.ScatterNdNonAliasingAdd",
            Operation.SCATTER_ND,
            f"tf.raw_ops.ScatterNdNonAliasingAdd(input=x, indices=index, updates=updates{keyword})",
            rules,
            form=form,
            dtypes=(*NUMBERS, "bool"),
            source=f"{PAGES}/scatter_nd" if since else "",
            since=since,
            overrides=checked_by_cpu_kernel(rules),
        )
        for form, keyword, rules, since in policies(VARIABLE.but(reducer=Reducer.ADD))
        if form != "ERROR"
    ),
    *(contract for name in REDUCERS for contract in _into_variables(name)),
]
