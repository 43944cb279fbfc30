"""The claims of four write-ups. Their inputs are in strategies/published.py."""

import numpy as np

from scattercheck.oracles.rules import Reducer
from scattercheck.porting.mapping_pages import PYTORCH_1_8, TENSORFLOW_2_6, page
from scattercheck.porting.probes import Agrees, Locks, Obeys, Prints, Probe, Side, Statement
from scattercheck.strategies.published import EXAMPLES

ASSIGN, ADD = (Reducer.ASSIGN,), (Reducer.ADD,)


def _statements(
    prefix: str, source: str, about: str, *claims: tuple[str, str, tuple[Probe, ...]], note: str = ""
) -> list[Statement]:
    return [Statement(f"{prefix}/{name}", text, source, about, probes, note) for name, text, probes in claims]


_TORCH, _MINDSPORE = Side("torch.Tensor.masked_scatter"), Side("mindspore.Tensor.masked_scatter")
_BOTH_ROWS = [[0, 0, 0, 0, 1], [2, 3, 0, 4, 5]]
_ONE_ROW = [[0, 0, 0, 0, 1], [0, 0, 0, 2, 3]]
_BROADCAST = "masked_scatter, tensor broadcast"
_MASKED_PAGE = page("r2.3", "pytorch_diff/masked_scatter.md")
MASKED_SCATTER = [
    *_statements(
        "masked_scatter",
        _MASKED_PAGE,
        f"MindSpore 2.3, {PYTORCH_1_8}",
        (
            "results",
            "With a boolean mask, both masked_scatter examples give the printed results, and MindSpore refuses to "
            "broadcast the tensor.",
            (
                Prints(_TORCH, _BROADCAST, _BOTH_ROWS),
                Prints(_MINDSPORE, _BROADCAST, None),
                Prints(_MINDSPORE, "masked_scatter, equal shapes", _BOTH_ROWS),
                *(Prints(side, "masked_scatter, mask broadcast", _ONE_ROW) for side in (_TORCH, _MINDSPORE)),
            ),
        ),
    ),
    Statement(
        "masked_scatter/integer-mask",
        "The PyTorch example of masked_scatter runs as printed, with an integer mask.",
        _MASKED_PAGE,
        PYTORCH_1_8,
        (Prints(_TORCH, _BROADCAST, _BOTH_ROWS, {"mask": EXAMPLES[_BROADCAST].arguments["mask"].astype(np.int64)}),),
        "Where PyTorch insists on a boolean mask, the example is out of date.",
    ),
]

_NEW, _IN_PLACE = Side("torch.Tensor.scatter", ASSIGN), Side("torch.Tensor.scatter_", ASSIGN)
_DIM_0 = [
    [0.3304, 0.2996, 0.9913, 0.1929, 0.2400, 0, 0, 0],
    [0, 0.5643, 0, 0.4336, 0, 0.8522, 0.0408, 0.1014],
    [0.0433, 0, 0.2362, 0, 0.8540, 0, 0, 0.4471],
]
_DIM_1 = [
    [0.3504, 0, 0.3369],
    [0.3850, 0.1163, 0],
    [0.5531, 0, 0.5554],
    [0.0440, 0.2904, 0],
    [0.2444, 0, 0.6650],
    [0, 0.5640, 0],
    [0, 0.5830, 0],
    [0, 0.8508, 0.0408],
]
_TUTORIAL = ("scatter-tutorial", "A public tutorial on torch.scatter and scatter_", "PyTorch, version not given")
SCATTER = [
    *_statements(
        *_TUTORIAL,
        (
            "in-place",
            "scatter_ changes its tensor, while scatter returns a new one and leaves the input alone. With dim 0, "
            "out[index[i][j]][j] = src[i][j], and likewise for dim 1.",
            (Obeys(_IN_PLACE), Obeys(_NEW)),
        ),
    ),
    *_statements(
        *_TUTORIAL,
        (
            "results",
            "The scatter examples give the printed results: along dim 0, and along dim 1 with transposed views.",
            tuple(
                Prints(side, f"scatter, dim {axis}", printed)
                for side in (_NEW, _IN_PLACE)
                for axis, printed in enumerate((_DIM_0, _DIM_1))
            ),
        ),
        note="Two pairs of updates collide. The last of each was printed, but PyTorch lets either stay.",
    ),
]


def _at_origin(total: int) -> object:
    return np.where(np.arange(24).reshape(1, 2, 3, 4), 0, total)


_FIVE, _ON_AXIS_0 = "tensor_scatter_add", {"axis": 0}
_MINDSPORE_ADD = Side("mindspore.ops.tensor_scatter_add")
_BLOG = (
    _FIVE,
    "https://www.cnblogs.com/dechinphy/p/tensor-scatter-add.html",
    "MindSpore and PyTorch, versions not given",
)
TENSOR_SCATTER_ADD = [
    *_statements(
        *_BLOG,
        (
            "duplicates",
            "mindspore.ops.tensor_scatter_add counts every duplicate: five ones at one index give 5.",
            (Prints(_MINDSPORE_ADD, _FIVE, _at_origin(5)), Obeys(_MINDSPORE_ADD)),
        ),
        (
            "scatter_add",
            "torch.scatter_add is another operation, and raises on the arguments of tensor_scatter_add.",
            (Prints(Side("torch.scatter_add"), _FIVE, None, _ON_AXIS_0),),
        ),
        (
            "index_add",
            "torch.index_add is another operation too: it adds whole slices, and raises on those arguments.",
            (Prints(Side("torch.index_add"), _FIVE, None, _ON_AXIS_0), Obeys(Side("torch.index_add"))),
        ),
        (
            "subscript",
            "In PyTorch, x[i, j, k, l] += updates loses duplicates silently: five ones at one index give 1.",
            (Prints(Side("torch.Tensor.__setitem__", ADD), f"{_FIVE} as a subscript", _at_origin(1)),),
        ),
    ),
    *_statements(
        *_BLOG,
        (
            "the-right-port",
            "The port that the post looks for in vain exists: index_put with accumulate=True, and in TensorFlow "
            "tf.tensor_scatter_nd_add.",
            (
                Prints(Side("torch.index_put", ADD), f"{_FIVE} as index_put", _at_origin(5)),
                Prints(Side("tf.tensor_scatter_nd_add"), _FIVE, _at_origin(5)),
                Agrees(_MINDSPORE_ADD, Side("torch.recipe.scatter_nd")),
                Agrees(_MINDSPORE_ADD, Side("tf.tensor_scatter_nd_add")),
            ),
        ),
        note="This is scattercheck's answer to the post, which finds no PyTorch equivalent.",
    ),
]

_TF_MUL, _PRODUCTS = Side("tf.compat.v1.scatter_mul"), [[1, 6, 15], [2, 8, 18]]
SCATTER_MUL = _statements(
    "scatter_mul",
    page("r2.0", "tensorflow_diff/scatter_mul.md"),
    f"MindSpore 2.0, {TENSORFLOW_2_6}",
    (
        "results",
        "The scatter_mul example gives the printed result in MindSpore, and in TensorFlow in a TF1 Session.",
        (
            Prints(Side("mindspore.ops.scatter_mul"), "scatter_mul", _PRODUCTS),
            *(Prints(_TF_MUL, "scatter_mul", _PRODUCTS, mode=mode) for mode in ("session", "eager")),
        ),
    ),
    ("use_locking", "In TensorFlow, use_locking makes updates from several threads safe.", (Locks(_TF_MUL),)),
)

WRITE_UPS = (*MASKED_SCATTER, *SCATTER, *TENSOR_SCATTER_ADD, *SCATTER_MUL)
