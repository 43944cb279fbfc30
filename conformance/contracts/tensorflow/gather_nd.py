"""N-d index gather."""

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.contracts.tensorflow.shared import (
    N_D,
    PAGES,
    WITH_INT16,
    checked_by_cpu_kernel,
    ignoring,
    policies,
)
from scattercheck.oracles.rules import Operation

POLICY = 'A bad index is an error on CPU by default and with "ERROR". It reads 0 on GPU, and with "IGNORE".'

CONTRACTS = [
    *(
        Contract(
            api,
            Operation.GATHER_ND,
            f"{api}({arguments}{keyword})",
            rules,
            form=f"{name} {policy}".strip(),
            holder=holder,
            says=POLICY,
            since=since,
            overrides={"cuda": ignoring(rules)},
        )
        for api, name, arguments, holder, base in (
            ("tf.gather_nd", "", "x, index", Holder.TENSOR, N_D),
            ("tf.gather_nd", "batch_dims", "x, index, batch_dims=batch_dims", Holder.TENSOR, N_D),
            ("tf.gather_nd", "variable", "x, index", Holder.VARIABLE, N_D),
            ("tf.raw_ops.GatherNd", "", "params=x, indices=index", Holder.TENSOR, N_D.but(index_dtypes=WITH_INT16)),
        )
        for policy, keyword, rules, since in policies(base)
    ),
    *(
        Contract(
            api,
            Operation.GATHER_ND,
            call,
            N_D,
            holder=Holder.VARIABLE,
            source=f"{PAGES}/gather_nd",
            overrides=checked_by_cpu_kernel(N_D),
        )
        for api, call in {
            "tf.Variable.gather_nd": "x.gather_nd(index)",
            "tf.raw_ops.ResourceGatherNd": (
                "tf.raw_ops.ResourceGatherNd(resource=x.handle, indices=index, dtype=x.dtype)"
            ),
        }.items()
    ),
]
