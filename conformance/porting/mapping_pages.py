"""The claims of MindSpore's API mapping tables and difference pages, as of July 2025."""

from collections.abc import Iterator, Mapping

from scattercheck.oracles.arguments import broadcasts_to
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.rules import Condition, Index, Operation, Reducer, Rules
from scattercheck.porting.probes import Agrees, Obeys, Probe, Side, Statement

PYTORCH_1_8 = "PyTorch 1.8.1"
TENSORFLOW_2_6 = "TensorFlow 2.6"


def page(branch: str, path: str) -> str:
    return f"https://gitee.com/mindspore/docs/blob/{branch}/docs/mindspore/source_en/note/api_mapping/{path}"


ASSIGN = (Reducer.ASSIGN,)
ELEMENTS = Side("mindspore.ops.tensor_scatter_elements")
FLAT_TAKE = Rules(flat=True, out_of_range=Index.CLAMPS, index_dtypes=("int64",))
TAKE = Side("mindspore.Tensor.take", call="x.take(index)", operation=Operation.GATHER_SLICES, rules=FLAT_TAKE)
# The page's index for ScatterNdAdd: the coordinates of each update, with the index in place of one of them.
AS_COORDINATES = """\
coordinates = list(np.indices(index.shape, "int32"))
coordinates[axis] = index.asnumpy().astype("int32")
mindspore.ops.ScatterNdAdd()(x, mindspore.Tensor(np.stack(coordinates, -1)), updates)"""


def _equal_shapes(origin: str, port: Side, reducers: tuple[Reducer, ...] = ASSIGN) -> Agrees:
    return Agrees(Side(origin, reducers), port, refuses=Condition.LARGER_UPDATES)


def _page(name: str, text: str, *probes: Probe, branch: str = "r2.4.10", about: str = "") -> Statement:
    about = about or f"MindSpore 2.0 to 2.4.10, {PYTORCH_1_8}"
    return Statement(f"page/{name.rpartition('/')[2]}", text, page(branch, f"{name}.md"), about, probes)


def _only_pads_x(batch: Batch) -> bool:
    """The mask gives x leading axes of size 1. That repeats no element, so it is hardly what the page rules out."""
    x, mask = (batch.arrays[name].shape[1:] for name in ("x", "mask"))
    return len(mask) > len(x) and broadcasts_to(mask, (1,) * (len(mask) - len(x)) + x)


MASKED = Agrees(
    Side("torch.Tensor.masked_scatter"),
    Side("mindspore.Tensor.masked_scatter"),
    refuses=Condition.BROADCAST_INPUT,
    doubtful=_only_pads_x,
)
SCATTER = _equal_shapes("torch.scatter", Side("mindspore.ops.scatter"))
SCATTER_METHOD = _equal_shapes("torch.Tensor.scatter", Side("mindspore.Tensor.scatter"))
SCATTER_ADD = _equal_shapes("torch.scatter_add", ELEMENTS, (Reducer.ADD,))
SCATTER_IN_PLACE = Agrees(Side("torch.Tensor.scatter_", (Reducer.ASSIGN, Reducer.ADD)), ELEMENTS)
TAKE_IN_RANGE = Agrees(Side("torch.Tensor.take"), TAKE)
SCATTER_MUL = Agrees(Side("tf.compat.v1.scatter_mul"), Side("mindspore.ops.scatter_mul"))

PAGES = (
    _page(
        "pytorch_diff/masked_scatter",
        "Tensor.masked_scatter is the same in both, except that MindSpore never broadcasts the tensor to the mask.",
        MASKED,
    ),
    _page(
        "pytorch_diff/scatter",
        "ops.scatter and Tensor.scatter do what PyTorch's do, except that index and source need one shape.",
        SCATTER,
        SCATTER_METHOD,
    ),
    _page(
        "pytorch_diff/scatter_add",
        'torch.scatter_add is tensor_scatter_elements with "add", except that index and updates need one shape.',
        SCATTER_ADD,
    ),
    _page(
        "pytorch_diff/tensor_scatter_elements",
        "tensor_scatter_elements computes what torch.Tensor.scatter_ does, without a reduction or with add.",
        SCATTER_IN_PLACE,
    ),
    _page(
        "pytorch_diff/take",
        "Tensor.take is the same in both, except that for an index out of range PyTorch raises and MindSpore clips.",
        TAKE_IN_RANGE,
        Obeys(Side("torch.Tensor.take"), past_the_end=True),
        Obeys(TAKE, past_the_end=True),
    ),
    _page(
        "pytorch_diff/ScatterNdAdd",
        "ops.ScatterNdAdd stands in for torch.Tensor.scatter_add_, once the axis is worked into the index.",
        Agrees(
            Side("torch.Tensor.scatter_add_"),
            Side("mindspore.ops.ScatterNdAdd", call=AS_COORDINATES),
            # One coordinate vector for each update leaves none of them over.
            excepts=(Condition.LARGER_UPDATES,),
        ),
        branch="r2.0",
        about="MindSpore 1.8 to 2.0, PyTorch 1.5",
    ),
    _page(
        "tensorflow_diff/scatter_mul",
        "ops.scatter_mul does what tf.compat.v1.scatter_mul does without locking.",
        SCATTER_MUL,
        branch="r2.1",
        about=f"MindSpore 2.0 and 2.1, {TENSORFLOW_2_6}",
    ),
)


def _nonzero(api: str, call: str) -> Side:
    """nonzero is no operation of ours. With distinct values, what its coordinates select shows each of them."""
    return Side(api, call=call, operation=Operation.BOOLEAN_MASK, rules=Rules(flat=True))


_MEAN = "tf.compat.v1.sparse_segment_mean"
_RAW = "(tensor=x, indices=index, updates=updates)"
# Calls that differ from the contract's, and aliases that borrow the contract of the API behind them.
_SPELT = {
    TAKE.api: TAKE,
    **{
        api: Side(api, call=api + _RAW, like=f"tf.tensor_scatter_nd_{name}")
        for name in ("add", "sub")
        for api in [f"tf.raw_ops.TensorScatter{name.title()}"]
    },
    _MEAN: Side(_MEAN, call=f"{_MEAN}(x, rows, index)", like="tf.sparse.segment_mean"),
}


def _side(api: str) -> Side:
    if not api.endswith(".nonzero"):
        return _SPELT.get(api, Side(api))
    found = "mask.nonzero()" if ".Tensor." in api else f"{api}(mask)"
    if api.startswith("torch."):
        return _nonzero(api, f"x[{found}.unbind(1)]")
    return _nonzero(api, f"mindspore.Tensor(x.asnumpy()[tuple({found}.asnumpy().T)])")


def _rows(branch: str, table: str, about: str, rows: Mapping[str, str | Agrees]) -> Iterator[Statement]:
    """A row pairs two APIs as the same, or refers to a difference page, which is then what it claims."""
    for origin, port in rows.items():
        probe = Agrees(_side(origin), _side(port)) if isinstance(port, str) else port
        text = f"{probe.port.api} is consistent with {origin}"
        text += "." if isinstance(port, str) else ", apart from what its difference page says."
        yield Statement(f"{branch}/{origin}", text, page(branch, f"{table}_api_mapping.md"), about, (probe,))


def _same_names(origin: str, port: str, names: str) -> dict[str, str | Agrees]:
    return {f"{origin}.{name}": f"{port}.{name}" for name in names.split()}


_METHODS = ("torch.Tensor", "mindspore.Tensor")
_COMMON = "gather index_select masked_select scatter scatter_add where"
ROWS = (
    *_rows(
        "master",
        "pytorch",
        "MindSpore's master branch of July 2025, PyTorch 2.1",
        _same_names("torch", "mindspore.mint", f"{_COMMON} nonzero select")
        | _same_names(*_METHODS, f"{_COMMON} masked_fill"),
    ),
    *_rows(
        "r2.4.10",
        "pytorch",
        f"MindSpore 2.4.10, {PYTORCH_1_8}",
        _same_names("torch", "mindspore.ops", "index_select masked_select nonzero where")
        | _same_names(*_METHODS, "index_add index_fill index_put index_select masked_fill masked_select nonzero where")
        | {"torch.Tensor.gather": "mindspore.Tensor.gather_elements"}
        | {p.origin.api: p for p in (SCATTER, SCATTER_ADD, MASKED, SCATTER_IN_PLACE, SCATTER_METHOD, TAKE_IN_RANGE)},
    ),
    *_rows(
        "r2.0",
        "pytorch",
        f"MindSpore 2.0, {PYTORCH_1_8}",
        {
            "torch.gather": "mindspore.ops.gather_elements",
            "torch.Tensor.take": "mindspore.Tensor.take",
        },
    ),
    *_rows(
        "r2.1",
        "tensorflow",
        f"MindSpore 2.1, {TENSORFLOW_2_6}",
        {
            "tf.raw_ops.ScatterNdMax": "mindspore.ops.scatter_nd_max",
            "tf.raw_ops.ScatterNdMin": "mindspore.ops.scatter_nd_min",
            "tf.raw_ops.Select": "mindspore.ops.select",
            "tf.raw_ops.TensorScatterAdd": "mindspore.ops.tensor_scatter_add",
            "tf.raw_ops.TensorScatterSub": "mindspore.ops.tensor_scatter_sub",
            "tf.scatter_nd": "mindspore.ops.scatter_nd",
            "tf.gather": "mindspore.ops.Gather",
        }
        | _same_names(
            "tf.compat.v1",
            "mindspore.ops",
            "scatter_div scatter_max scatter_min scatter_update scatter_nd_add scatter_nd_sub sparse_segment_mean",
        )
        | _same_names(
            "tf.math", "mindspore.ops", " ".join(f"unsorted_segment_{n}" for n in ("max", "min", "prod", "sum"))
        )
        | {SCATTER_MUL.origin.api: SCATTER_MUL},
    ),
)
