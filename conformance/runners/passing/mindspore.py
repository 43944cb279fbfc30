"""MindSpore takes only tensors for tensors. A few pages allow a tensor for an integer."""

from scattercheck.runners.passing.offers import INTEGERS, Offer, Passing
from scattercheck.strategies.space import Style

# The graph compiler knows a subset of Python, which has no promise about NumPy's scalars.
_INTERPRETED = ("eager", "grad", "sequence")

MINDSPORE = Passing(
    offers=(
        Offer(("axis",), (Style.TENSOR,), r"ops\.(gather|index_fill)\(|^x\.gather\(index", documented=True),
        Offer(("count",), (Style.TENSOR,), r"ops\.unsorted_segment", documented=True),
        # A method that gets a tensor first is taken for another overload.
        Offer((*INTEGERS, "key"), (Style.TENSOR,), r"^(?!x\.\w+\(axis|.*diagonal)"),
        Offer((*INTEGERS, "value"), (Style.NUMPY_SCALAR,), r"^(?!.*diagonal_scatter)", modes=_INTERPRETED),
    ),
    keywords={
        r"mint\.(gather|index_select|masked_select|take|select)": "x=input axis=dim index position=index mask",
        r"mint\.scatter(_add)?|Tensor\.scatter_(add_)?": "x=input axis=dim index updates=src",
        r"mint\.index_add|Tensor\.index_add_": "x=input axis=dim index updates=source",
        r"(mint|ops)\.where|ops\.select": "mask=condition updates=input value=input x=other",
        r"numpy\.where": "mask=condition updates=x x=y",
        r"(numpy|Tensor)\.take": "x=a index=indices axis",
        "take_along_axis": "x=arr index=indices axis None=axis",
        r"ops\.gather": "x=input_params index=input_indices axis batch_dims",
        "gather_elements": "x=input axis=dim index",
        "gather_d": "x axis=dim index",
        "index_select|masked_select": "x=input axis index mask",
        r"ops\.scatter|select_scatter": "x=input axis index position=index updates=src value=src",
        "slice_scatter": "x=input updates=src axis start stop=end step",
        "diagonal_scatter": "x=input updates=src offset axis=dim1 axis2=dim2",
        "fill_diagonal_?": "value=fill_value wrap",
        "index_fill": "x axis index updates=value value",
        "masked_fill_?": "x=input_x mask updates=value value",
        "masked_scatter_?|put_": "mask index updates=source",
        "index_put_?": "indices updates=values",
        r"ops\.index_add": "x index=indices updates=y axis",
        r"ops\.scatter_nd": "index=indices updates shape",
        r"gather_nd|ops\.(tensor_scatter|scatter(_nd)?)_(add|sub|mul|div|min|max)": "x=input_x index=indices updates",
        "tensor_scatter_elements": "x=input_x index=indices updates axis string=reduction",
        r"ops\.unsorted_segment_sum": "x=input_x index=segment_ids count=num_segments",
    },
    tail="{}.view(-1)[{start}:].view({shape})",
    # A slice of a tensor that vmap does not map raises before the API is reached. This in turn has no jvp.
    mapped_tail="{}.view(-1).narrow(0, {start}, {size}).view({shape})",
)
