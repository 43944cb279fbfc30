"""PyTorch takes only tensors for tensors, but in a subscript. Its pages promise none of these styles."""

from scattercheck.runners.passing.offers import INTEGERS, Offer, Passing
from scattercheck.strategies.space import Style

# By design, Dynamo traces a NumPy scalar as a tensor, which then has no value to give.
_INTERPRETED = ("eager", "grad", "jvp", "vmap", "sequence")

TORCH = Passing(
    offers=(
        Offer((*INTEGERS, "key", "value", "alpha"), (Style.NUMPY_SCALAR,), modes=_INTERPRETED),
        Offer((*INTEGERS, "key"), (Style.TENSOR,)),
        # Its parser takes any object with __index__ only where it takes a symbolic integer, which an axis is not.
        Offer(("position", "start", "stop", "step", "key"), (Style.INDEX,)),
        Offer(("key",), (Style.ARRAY,)),
        # With a tensor for its value, scatter is another overload with other rules.
        Offer(("value", "alpha"), (Style.TENSOR,), r"^(?!.*scatter)"),
        # Neither the compiler nor the function transforms take sparse tensors.
        Offer(("x",), (Style.COO,), r"\.(index_select|select|select_copy)\((?!.*out=)", modes=("eager",)),
        Offer(("x",), (Style.CSR,), r"\.(select|select_copy)\(", modes=("eager",)),
    ),
    containers={Style.COO: "{}.to_sparse()", Style.CSR: "{}.to_sparse_csr()"},
    dense="{}.to_dense()",
    # Those that the binding has. The pages of a few methods give others.
    keywords={
        "gather|index_select|take|masked_select": "x=input axis=dim index mask",
        "take_along_dim": "x=input index=indices axis=dim",
        "scatter(_add|_reduce)?_?": "x=input axis=dim index updates=src value string=reduce",
        "index_(add|copy|reduce)_?|put_?": "x=input axis=dim index updates=source string=reduce",
        "(index|masked)_fill_?": "x=input axis=dim index mask updates=value value",
        "masked_scatter_?": "x=input mask updates=source",
        "index_put_?": "x=input indices updates=values",
        "select(_copy|_scatter)?": "x=input updates=src axis=dim position=index",
        "slice_scatter": "x=input updates=src axis=dim start stop=end step",
        "diagonal_scatter": "x=input updates=src offset axis=dim1 axis2=dim2",
        "fill_diagonal_": "value=fill_value wrap",
        "torch.where, condition only": "x=condition",
        "where": "mask=condition updates=input x=other",
        "embedding": "index=input x=weight",
        "segment_reduce": "x=data string=reduce",
    },
    tail="{}.view(-1)[{start}:].view({shape})",
    resizes_out=True,
)
