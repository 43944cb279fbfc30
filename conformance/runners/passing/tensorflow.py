"""The page of tf.convert_to_tensor says that operators take arrays, lists and scalars wherever they take a tensor."""

from scattercheck.runners.passing.offers import ADDRESSES, INTEGERS, Offer, Passing
from scattercheck.strategies.space import Style

_NUMPY = (Style.ARRAY, Style.NUMPY_SCALAR)
_PYTHON = (Style.LIST, Style.TUPLE, Style.PYTHON_SCALAR)
_CONVERTED = (Style.NUMPY_SCALAR, Style.TENSOR)
# The dtypes that Python's numbers are given. tf.experimental.numpy gives them NumPy's.
_INFERRED = ("float32", "int32", "bool")
_RAGGED = r"^tf\.(gather|gather_nd|where|compat\.v1\.(batch_gather|where)|nn\.embedding_lookup|ragged\.boolean_mask)\("

TENSORFLOW = Passing(
    offers=(
        Offer(("x", "updates", *ADDRESSES), _NUMPY, documented=True),
        Offer(ADDRESSES, _PYTHON, documented=True),
        # To embedding_lookup, a list holds the shards of a table.
        Offer(("x", "updates"), _PYTHON, r"^(?!.*(experimental|embedding_lookup))", documented=True, dtypes=_INFERRED),
        Offer(("indices", "pieces"), (Style.ARRAY,), documented=True),
        Offer(("shape",), (Style.LIST, Style.ARRAY, Style.TENSOR), documented=True),
        Offer(("axis", "position"), _CONVERTED, r"^tf\.(gather|boolean_mask|raw_ops\.GatherV2)\(", documented=True),
        Offer(("batch_dims",), (Style.TENSOR,), r"^tf\.gather_nd\(", documented=True),
        Offer(("count",), _CONVERTED, "(?i)segment", documented=True),
        Offer(("key",), (Style.TENSOR,), documented=True),
        Offer((*INTEGERS, "key"), _CONVERTED),
        Offer(("batch_dims", "count"), (Style.INDEX,)),
        Offer(("x",), (Style.RAGGED,), _RAGGED, modes=("eager", "graph")),
    ),
    integer="int32",
    containers={Style.RAGGED: "tf.RaggedTensor.from_tensor({})"},
    dense="dense({})",
    helper="def dense(tensor):\n    return tensor.to_tensor() if isinstance(tensor, tf.RaggedTensor) else tensor",
    keywords={
        r"tf\.boolean_mask": "x=tensor mask",
        r"ragged\.boolean_mask": "x=data mask",
        "gather|gather_nd|batch_gather|sparse_read": "x=params index=indices position=indices",
        "embedding_lookup": "x=params index=ids",
        r"tf\.scatter_nd": "index=indices updates shape",
        r"tensor_scatter_nd_\w+": "x=tensor index=indices updates",
        r"(v1|Variable)\.(batch_)?scatter_\w+": "x=ref index=indices updates",
        r"math\.(unsorted_)?segment_\w+": "x=data index=segment_ids count=num_segments",
        r"sparse\.segment_\w+": "x=data rows=indices index=segment_ids",
        "dynamic_partition": "x=data index=partitions count=num_partitions",
        "dynamic_stitch": "indices pieces=data",
        "tf.where, condition only": "x=condition",
        "where": "mask=condition updates=x x=y",
        r"numpy\.(compress|take)": "mask=condition x=a index=indices",
        "take_along_axis": "x=arr index=indices axis",
    },
)
