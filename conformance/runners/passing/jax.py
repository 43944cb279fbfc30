"""JAX declares most arrays as ArrayLike, which is an array of JAX or NumPy, or a scalar. It refuses lists by design."""

from scattercheck.runners.passing.offers import ADDRESSES, INTEGERS, Offer, Passing
from scattercheck.strategies.space import Style

JAX = Passing(
    offers=(
        Offer(("x", "updates", "key", *ADDRESSES), (Style.ARRAY,), documented=True),
        Offer(("updates", *ADDRESSES), (Style.NUMPY_SCALAR,), documented=True),
        Offer(ADDRESSES, (Style.PYTHON_SCALAR,), documented=True),
        Offer(("value",), (Style.NUMPY_SCALAR, Style.TENSOR), documented=True),
        Offer(("fill",), (Style.NUMPY_SCALAR,), documented=True),
        Offer(("position",), (Style.NUMPY_SCALAR, Style.TENSOR), r"\.dynamic_", documented=True),
        Offer((*INTEGERS, "key"), (Style.NUMPY_SCALAR, Style.TENSOR, Style.INDEX)),
    ),
    integer="int32",
    keywords={
        "compress|take": "mask=condition x=a index=indices axis",
        "extract": "mask=condition x=arr",
        "fill_diagonal": "x=a updates=val value=val",
        "(take|put)_along_axis": "x=arr index=indices updates=values value=values axis None=axis",
        "place": "x=arr mask updates=vals",
        "put": "x=a index=ind updates=v",
        "(dynamic_(update_)?)?index_in_dim": "x=operand updates=update index position=index axis",
        r"lax\.scatter\w*": "x=operand index=scatter_indices updates dims=dimension_numbers",
        r"lax\.select": "mask=pred updates=on_true x=on_false",
        r"ops\.segment_\w+": "x=data index=segment_ids count=num_segments",
    },
)
