"""Reads the arguments of a call of PyTorch into one form for all APIs. Of torch it needs only the tensors given."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np


class Signature(NamedTuple):
    family: str
    # As the function has them. In a method, the tensor comes first.
    parameters: str


SIGNATURES = {
    "gather": Signature("elements", "input dim index"),
    "take_along_dim": Signature("elements", "input indices dim"),
    "scatter": Signature("elements", "input dim index src"),
    "scatter_add": Signature("elements", "input dim index src"),
    "scatter_reduce": Signature("elements", "input dim index src reduce"),
    "index_select": Signature("slices", "input dim index"),
    "index_add": Signature("slices", "input dim index source"),
    "index_copy": Signature("slices", "input dim index source"),
    "index_reduce": Signature("slices", "input dim index source reduce"),
    "index_fill": Signature("slices", "input dim index value"),
    "take": Signature("flat", "input index"),
    "put": Signature("flat", "input index source accumulate"),
    "embedding": Signature("embedding", "input weight padding_idx max_norm norm_type scale_grad_by_freq sparse"),
    "embedding_bag": Signature(
        "bags", "input weight offsets max_norm norm_type scale_grad_by_freq mode sparse per_sample_weights"
    ),
    "select": Signature("select", "input dim index"),
    "select_copy": Signature("select", "input dim index"),
    "select_scatter": Signature("select", "input src dim index"),
    "slice_scatter": Signature("slice", "input src dim start end step"),
    "diagonal_scatter": Signature("diagonal", "input src offset dim1 dim2"),
    "as_strided_scatter": Signature("strided", "input src size stride storage_offset"),
    "fill_diagonal": Signature("fill diagonal", "input fill_value wrap"),
    "masked_select": Signature("mask", "input mask"),
    "masked_fill": Signature("mask", "input mask value"),
    "masked_scatter": Signature("mask", "input mask source"),
    "where": Signature("where", "condition input other"),
    "nonzero": Signature("nonzero", "input"),
    "nonzero_static": Signature("nonzero", "input"),
    "argwhere": Signature("nonzero", "input"),
    "segment_reduce": Signature("segments", "data reduce"),
    "getitem": Signature("subscript", "input key"),
    "setitem": Signature("subscript", "input key value"),
    "index_put": Signature("subscript", "input indices values accumulate"),
}
ROLES = ("input", "index", "mask", "source", "out")
_ROLE_OF = {
    **dict.fromkeys(("src", "value", "values", "tensor", "other", "per_sample_weights"), "source"),
    **dict.fromkeys(("indices", "lengths", "offsets"), "index"),
    **dict.fromkeys(("dim", "dim1"), "axis"),
    "data": "input",
    "mode": "reduce",
    "storage_offset": "offset",
    "condition": "mask",
}


def stem(api: str) -> str:
    return api.rpartition(".")[2].strip("_")


def is_in_place(api: str) -> bool:
    return api.endswith("_") and stem(api) != "getitem"


class Operand:
    """A tensor, or a Python or NumPy value in the place of one. Strides and offset count elements."""

    def __init__(self, given: Any) -> None:
        self.given = given
        self.is_tensor = hasattr(given, "storage_offset")
        self.is_strided = self.is_tensor and str(given.layout) == "torch.strided"
        self.shape: tuple[int, ...] = tuple(given.shape) if self.is_tensor else self.values.shape
        self.size = prod(self.shape)
        self.dtype = str(given.dtype).removeprefix("torch.") if self.is_tensor else None

    @cached_property
    def values(self) -> Any:
        given = self.given
        if self.is_tensor:
            given = given if self.is_strided else given.to_dense()
            if not hasattr(np, str(self.dtype)) and self.dtype != "bool":
                given = given.cfloat() if given.is_complex() else given.float()
            return given.numpy(force=True)
        values = np.asarray(given)
        return np.asarray(operator.index(given)) if values.dtype == object and hasattr(given, "__index__") else values

    @property
    def is_boolean(self) -> bool:
        return self.dtype == "bool" if self.is_tensor else self.values.dtype == bool

    @cached_property
    def strides(self) -> list[tuple[int, int]]:
        """The stride and the extent of each axis that is longer than 1. No kernel looks at the others."""
        return [(stride, size) for stride, size in zip(self.given.stride(), self.shape, strict=True) if size > 1]


@dataclass
class Call:
    name: str
    operands: dict[str, Operand]
    options: dict[str, Any] = field(default_factory=dict)
    # As it was given. Of a subscript, the first that a tensor indexes.
    axis: int | None = None
    # The parts of a subscript, each with the first axis that it applies to.
    key: Sequence[tuple[int, Any]] = ()

    @property
    def family(self) -> str:
        return SIGNATURES[self.name].family

    @property
    def data(self) -> Operand:
        """What decides the dtype and the sizes. Only `where` may have a scalar for its input."""
        return self.operands["input" if self.operands["input"].is_tensor else "source"]

    @cached_property
    def arrays(self) -> list[tuple[int, Operand]]:
        return [(axis, part) for axis, part in self.key if isinstance(part, Operand)]

    @cached_property
    def span(self) -> tuple[int, int] | None:
        """The first indexed axis, and the one after the last."""
        if self.arrays:
            axis, part = self.arrays[-1]
            return self.arrays[0][0], axis + _axes_taken(part)
        if self.axis is None or not self.data.shape:
            return None
        axis = self.axis % len(self.data.shape)
        return axis, axis + 1

    @cached_property
    def lanes(self) -> Any:
        """The positions that are addressed, from 0. Two that are equal in one row name the same element."""
        index, shape = self.operands.get("index"), self.data.shape
        if index is None or self.family == "segments" or not index.size or not self.data.size:
            return None
        if self.key:
            flat = np.int64(0)
            for axis, part in self.arrays:
                for at, along in enumerate(part.values.nonzero() if part.is_boolean else [part.values], axis):
                    flat = flat * shape[at] + along.astype(np.int64) % shape[at]
            return np.reshape(flat, (1, -1))
        positions = index.values.astype(np.int64) % (shape[self.span[0]] if self.span else self.data.size)
        if self.family == "elements" and self.span and index.shape:
            return np.moveaxis(positions, self.span[0], -1).reshape(-1, index.shape[self.span[0]])
        return positions.reshape(1, -1)

    @cached_property
    def selected(self) -> tuple[int, ...]:
        """The shape of x[key]."""
        key = tuple(part.values if isinstance(part, Operand) else part for _, part in self.key)
        return np.broadcast_to(np.False_, self.data.shape)[key].shape


def _axes_taken(part: Any) -> int:
    if isinstance(part, Operand):
        return len(part.shape) if part.is_boolean else 1
    return 0 if part is None or part is Ellipsis else 1


def _key(given: Sequence[Any], rank: int) -> list[tuple[int, Any]]:
    parts = [part if part is None or part is Ellipsis or isinstance(part, slice) else Operand(part) for part in given]
    for number, part in enumerate(parts):
        if isinstance(part, Operand) and not (part.is_tensor or part.shape or part.is_boolean):
            parts[number] = int(part.values)
    placed, axis = [], 0
    for part in parts:
        placed.append((axis, part))
        axis += rank - sum(map(_axes_taken, parts)) if part is Ellipsis else _axes_taken(part)
    return placed


def read(api: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Call:
    name = stem(api)
    family, parameters = SIGNATURES[name]
    names = ("input condition other" if api == "torch.Tensor.where" else parameters).split()
    given = {key: value for key, value in (*zip(names, args, strict=False), *kwargs.items()) if value is not None}
    if family == "where" and len(given) == 1:
        name, given = "nonzero", {"input": given["condition"], "as_tuple": True}
    elif family in ("embedding", "bags"):
        given |= {"index": given["input"], "input": given["weight"], "dim": 0, "starts": given.pop("offsets", None)}
    elif family == "fill diagonal":
        given["value"] = given.pop("fill_value")
    elif family in ("slice", "diagonal", "segments"):
        given = {"dim": 0, "given as": "offsets" if "offsets" in given else "lengths"} | given
    subscript = given.pop("indices" if name == "index_put" else "key", None)
    options = {_ROLE_OF.get(key, key): value for key, value in given.items()}
    call = Call(name, {role: Operand(options.pop(role)) for role in ROLES if role in options}, options)
    if "axis" in options:
        call.axis = operator.index(options.pop("axis"))
    if family == "subscript":
        is_several = isinstance(subscript, tuple) or name == "index_put"
        call.key = _key(subscript if is_several else [subscript], len(call.data.shape))
        for axis, part in reversed(call.arrays):
            call.operands["mask" if part.is_boolean else "index"], call.axis = part, axis
    return call
