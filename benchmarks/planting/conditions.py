"""What selects code in a kernel, as conditions on a call. None of it comes from scattercheck's labels or strategies."""

import operator
from collections.abc import Callable
from math import exp, log, prod
from random import Random
from typing import Any, NamedTuple

import numpy as np

from planting.calls import ROLES, Call, Operand

LARGEST_THRESHOLD = 40_000
WIDTHS = (4, 8, 16, 32, 64)
FLOATS = ("float16", "bfloat16", "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
DTYPES = (*FLOATS, *INTEGERS, "bool", "complex64", "complex128")
DTYPE_FAMILIES = {
    "floating": FLOATS,
    "a 16-bit float": FLOATS[:2],
    "integral": INTEGERS,
    "unsigned": INTEGERS[4:],
    "complex": DTYPES[-2:],
    "1 byte wide": ("bool", "int8", "uint8"),
    "8 bytes wide": ("float64", "int64", "uint64", "complex64"),
}


class Condition(NamedTuple):
    subject: str
    relation: str
    value: Any

    def __str__(self) -> str:
        return f"{self.subject} {self.relation} {self.value}"

    def holds(self, call: Call) -> bool:
        """A condition about something that the call does not have is false."""
        seen = _SUBJECTS[self.subject](call)
        return seen is not None and bool(_RELATIONS[self.relation](seen, self.value))

    def nearness(self, call: Call) -> float:
        """1 if it holds. Under a threshold, the larger the nearer."""
        if self.holds(call):
            return 1
        seen = _SUBJECTS[self.subject](call) if self.relation == ">=" else None
        return 0.9 * log(seen) / log(self.value) if seen else 0


def _is_dense(strides: list[tuple[int, int]]) -> bool:
    return all(stride == prod(size for _, size in strides[at + 1 :]) for at, (stride, _) in enumerate(strides))


def _is_permuted(tensor: Operand) -> bool:
    steps = [stride for stride, _ in tensor.strides if stride]
    return steps != sorted(steps, reverse=True)


def _has_gaps(tensor: Operand) -> bool:
    return not _is_dense(sorted((each for each in tensor.strides if each[0]), reverse=True))


_LAYOUTS: dict[str, Callable[[Operand], bool]] = {
    "contiguous": lambda tensor: _is_dense(tensor.strides),
    "not contiguous": lambda tensor: not _is_dense(tensor.strides),
    "a storage offset": lambda tensor: tensor.given.storage_offset() > 0,
    "a stride of 0": lambda tensor: any(stride == 0 for stride, _ in tensor.strides),
    "permuted": _is_permuted,
    "gaps": _has_gaps,
}


def _is_extreme(values: Any, dtype: str | None) -> Any:
    if dtype in INTEGERS:
        limits = np.iinfo(dtype)
        return (values == limits.max) | ((values == limits.min) & (limits.min < 0))
    if dtype not in (*FLOATS, *DTYPE_FAMILIES["complex"]):
        return False
    return np.isfinite(values) & (abs(values.real) >= np.finfo("float32" if dtype == "bfloat16" else dtype).max / 2)


_SPECIALS: dict[str, Callable[[Any, str | None], Any]] = {
    "NaN": lambda values, _: np.isnan(values),
    "an infinity": lambda values, _: np.isinf(values),
    "-0.0": lambda values, _: (values == 0) & np.signbit(values.real),
    "an extreme of the dtype": _is_extreme,
    "a zero": lambda values, _: values == 0,
    "a negative value": lambda values, _: values.real < 0,
}


def _has_duplicates(lanes: Any) -> bool:
    return bool((np.diff(np.sort(lanes)) == 0).any())


def _has_negative_index(call: Call) -> bool:
    given = [part for _, part in call.key] if call.key else [call.operands.get("index")]
    return any(np.any(getattr(part, "values", part) < 0) for part in given if isinstance(part, Operand | int))


def _of_lanes(test: Callable[[Any], Any]) -> Callable[[Call], bool]:
    """One index alone has no order and no duplicates."""
    return lambda call: call.lanes is not None and call.lanes.shape[1] > 1 and test(call.lanes)


def _reaches_end(call: Call) -> bool:
    if call.lanes is None or len(call.arrays) > 1:
        return False
    return call.lanes.max(initial=-1) == (call.data.shape[call.span[0]] if call.span else call.data.size) - 1


_PATTERNS: dict[str, Callable[[Call], bool]] = {
    "duplicates": _of_lanes(_has_duplicates),
    "distinct": _of_lanes(lambda lanes: not _has_duplicates(lanes)),
    "sorted": _of_lanes(lambda lanes: (np.diff(lanes) >= 0).all()),
    "unsorted": _of_lanes(lambda lanes: (np.diff(lanes) < 0).any()),
    "all equal": _of_lanes(lambda lanes: (np.diff(lanes) == 0).all()),
    "consecutive": _of_lanes(lambda lanes: (np.diff(lanes) == 1).all()),
    "negative": _has_negative_index,
    "the last position": _reaches_end,
    "empty": lambda call: "index" in call.operands and not call.operands["index"].size,
}


def _broadcasts(call: Call, role: str) -> bool:
    if role not in call.operands or not call.operands[role].is_tensor:
        return False
    if call.family in ("mask", "where"):
        # The source of masked_scatter is read in order, and that of masked_fill is one value.
        roles = ("input", "mask", "source") if call.family == "where" else ("input", "mask")
        whole = np.broadcast_shapes(*(call.operands[each].shape for each in roles))
        return role in roles and call.operands[role].size < prod(whole)
    if call.key and role == "index":
        shapes = [part.shape for _, part in call.arrays if not part.is_boolean]
        return min(map(prod, shapes)) < prod(np.broadcast_shapes(*shapes))
    return bool(call.key) and role == "source" and call.operands[role].size < prod(call.selected)


def _is_smaller_index(call: Call) -> bool:
    if call.family != "elements" or not call.span:
        return False
    sizes = zip(call.operands["index"].shape, call.data.shape, strict=False)
    return any(mine < whole for axis, (mine, whole) in enumerate(sizes) if axis != call.span[0])


def _is_larger_source(call: Call) -> bool:
    source = call.operands.get("source")
    if source is None or not source.shape:
        return False
    if call.name == "masked_scatter":
        mask = call.operands["mask"]
        return source.size > np.broadcast_to(mask.values, np.broadcast_shapes(mask.shape, call.data.shape)).sum()
    return call.family == "elements" and source.size > call.operands["index"].size


_FITS: dict[str, Callable[[Call], bool]] = {
    **{f"a broadcast {role}": lambda call, role=role: _broadcasts(call, role) for role in ROLES[:4]},
    "an index smaller than the input": _is_smaller_index,
    "more source than is used": _is_larger_source,
}


def _are_apart(call: Call) -> bool:
    places = [place for place, (_, part) in enumerate(call.key) if isinstance(part, Operand)]
    return bool(places) and places[-1] - places[0] >= len(places)


def _has_part(test: Callable[[Any], bool]) -> Callable[[Call], bool]:
    return lambda call: any(test(part) for _, part in call.key)


_KEYS: dict[str, Callable[[Call], bool]] = {
    "an integer": _has_part(lambda part: isinstance(part, int)),
    "a slice": _has_part(lambda part: isinstance(part, slice)),
    "a slice with a step": _has_part(lambda part: isinstance(part, slice) and part.step not in (None, 1)),
    "None": _has_part(lambda part: part is None),
    "an ellipsis": _has_part(lambda part: part is Ellipsis),
    "a mask": lambda call: "mask" in call.operands,
    "no tensor": lambda call: not call.arrays,
    "several tensors": lambda call: len(call.arrays) > 1,
    "tensors that are apart": _are_apart,
}


def _lengths(call: Call) -> Any:
    if call.family == "bags":
        index, starts = call.operands["index"], call.options["starts"]
        if starts is None:
            return np.full(index.shape[0], index.shape[1])
        return np.diff(Operand(starts).values, append=[] if call.options.get("include_last_offset") else [index.size])
    if call.family != "segments":
        return None
    values = call.operands["index"].values
    return np.diff(values) if call.options["given as"] == "offsets" else values


_OPTIONS: dict[str, Callable[[Call], Any]] = {
    **{
        f"reduce={name}": lambda call, name=name: call.options.get("reduce") == name
        for name in ("sum", "prod", "mean", "amax", "amin", "max", "min", "add", "multiply")
    },
    "include_self=False": lambda call: not call.options.get("include_self", True),
    **{
        f"{name}=True": lambda call, name=name: call.options.get(name)
        for name in ("accumulate", "wrap", "sparse", "sparse_grad", "include_last_offset", "as_tuple")
    },
    "alpha other than 1": lambda call: call.options.get("alpha", 1) != 1,
    "out=": lambda call: "out" in call.operands,
    **{f"{name}=": lambda call, name=name: name in call.options for name in ("initial", "padding_idx")},
    "offsets=": lambda call: call.family == "segments" and call.options["given as"] == "offsets",
    "no dim": lambda call: call.name == "take_along_dim" and call.axis is None,
    "step > 1": lambda call: operator.index(call.options.get("step", 1)) > 1,
    "start > 0": lambda call: operator.index(call.options.get("start", 0)) > 0,
    "start < 0": lambda call: operator.index(call.options.get("start", 0)) < 0,
    "offset > 0": lambda call: operator.index(call.options.get("offset", 0)) > 0,
    "offset < 0": lambda call: operator.index(call.options.get("offset", 0)) < 0,
}
_DENSITIES: dict[str, Callable[[float], bool]] = {
    "all false": lambda share: share == 0,
    "sparse": lambda share: 0 < share <= 0.2,
    "mixed": lambda share: 0 < share < 1,
    "dense": lambda share: 0.8 <= share < 1,
    "all true": lambda share: share == 1,
}
_AXES: dict[str, Callable[[int, int, int], bool]] = {
    "first": lambda given, first, rank: first == 0,
    "last": lambda given, first, rank: first == rank - 1,
    "in the middle": lambda given, first, rank: 0 < first < rank - 1,
    "negative": lambda given, first, rank: given < 0,
}
_SEGMENTS: dict[str, Callable[[Any], Any]] = {
    "an empty one": lambda lengths: (lengths == 0).any(),
    "equal lengths": lambda lengths: lengths.size > 1 and (lengths == lengths.flat[0]).all(),
}


def _mask(call: Call) -> Operand | None:
    return call.operands.get("input" if call.family == "nonzero" else "mask")


def _count(call: Call) -> int | None:
    if "index" in call.operands:
        return call.operands["index"].size
    mask = _mask(call)
    return mask and int(np.count_nonzero(mask.values))


def _tensor(call: Call, role: str) -> Operand | None:
    operand = call.operands.get(role)
    return operand if operand and operand.is_tensor else None


def _values(call: Call, role: str) -> tuple[Any, str | None] | None:
    return (call.operands[role].values, call.data.dtype) if role in call.operands else None


def _kind(operand: Operand | None) -> str | None:
    return operand and ("a tensor" if operand.shape else "a 0-d tensor" if operand.is_tensor else "a Python scalar")


def _density(mask: Operand | None) -> float | None:
    return np.count_nonzero(mask.values) / mask.size if mask and mask.size else None


_SIZES: dict[str, Callable[[Call], Any]] = {
    "elements": lambda call: call.data.size,
    "index count": _count,
    "indexed extent": lambda call: call.span and prod(call.data.shape[call.span[0] : call.span[0] + 1]),
    "inner extent": lambda call: call.span and prod(call.data.shape[call.span[1] :]),
    "outer extent": lambda call: call.span and prod(call.data.shape[: call.span[0]]),
    "last extent": lambda call: call.data.shape[-1] if call.data.shape else None,
}
_SUBJECTS: dict[str, Callable[[Call], Any]] = {
    **_SIZES,
    **dict.fromkeys(("indices", "shapes", "options"), lambda call: call),
    **{role: lambda call, role=role: _tensor(call, role) for role in ROLES},
    **{f"{role} values": lambda call, role=role: _values(call, role) for role in ("input", "source")},
    "dtype": lambda call: call.data.dtype,
    "index dtype": lambda call: getattr(call.operands.get("index"), "dtype", None),
    "rank": lambda call: len(call.data.shape),
    "index rank": lambda call: len(call.operands["index"].shape) if "index" in call.operands else None,
    "axis": lambda call: call.span and (call.axis, call.span[0], len(call.data.shape)),
    "source kind": lambda call: _kind(call.operands.get("source")),
    "mask density": lambda call: _density(_mask(call)),
    "key": lambda call: call if call.key else None,
    "segments": _lengths,
}
_RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    ">=": operator.ge,
    "is a multiple of": lambda size, width: size and size % width == 0,
    "leaves a tail after vectors of": lambda size, width: size > width and size % width,
    "is of family:": lambda dtype, family: dtype in DTYPE_FAMILIES[family],
    "has layout:": lambda tensor, layout: tensor.is_strided and tensor.size and _LAYOUTS[layout](tensor),
    "has an axis of size": lambda tensor, size: size in tensor.shape,
    "hold": lambda seen, special: np.any(_SPECIALS[special](*seen)),
    "lies": lambda seen, place: _AXES[place](*seen),
    "are:": lambda call, pattern: _PATTERNS[pattern](call),
    "have": lambda call, fit: _FITS[fit](call),
    "include": lambda call, option: _OPTIONS[option](call),
    "has": lambda call, part: _KEYS[part](call),
    "is": lambda share, density: _DENSITIES[density](share),
    "have:": lambda lengths, sort: _SEGMENTS[sort](lengths),
}


def _each(subjects: Any, relation: str, values: Any) -> list[Condition]:
    subjects = [subjects] if isinstance(subjects, str) else subjects
    return [Condition(subject, relation, value) for subject in subjects for value in values]


_LOOPS = ("elements", "index count", "inner extent", "last extent")
# A condition of each topic is as likely as one of any other. A threshold of None is drawn.
TOPICS = {
    "dtype": _each("dtype", "==", DTYPES),
    "dtype family": _each("dtype", "is of family:", DTYPE_FAMILIES),
    "index dtype": _each("index dtype", "==", ("int32", "int64")),
    "layout of the input": _each("input", "has layout:", _LAYOUTS),
    "layout of another argument": _each(ROLES[1:], "has layout:", _LAYOUTS),
    "rank": _each("rank", "==", range(6)) + _each("rank", ">=", (2, 3, 4)) + _each("index rank", "==", range(4)),
    "axis": _each("axis", "lies", _AXES),
    "index pattern": _each("indices", "are:", _PATTERNS) + _each("segments", "have:", _SEGMENTS),
    "size": _each(("elements", "index count"), ">=", [None]),
    "extent": _each(("indexed extent", "inner extent", "outer extent", "last extent"), ">=", [None]),
    "vector width": _each(_LOOPS, "is a multiple of", WIDTHS) + _each(_LOOPS, "leaves a tail after vectors of", WIDTHS),
    "size 1": _each(ROLES[:4], "has an axis of size", [1]) + _each(("indexed extent", "index count"), "==", [1]),
    "broadcast": _each("shapes", "have", _FITS),
    "scalar": _each("source kind", "==", ("a Python scalar", "a 0-d tensor", "a tensor")),
    "option": _each("options", "include", _OPTIONS),
    "special value": _each(("input values", "source values"), "hold", _SPECIALS),
    "mask density": _each("mask density", "is", _DENSITIES),
    "subscript": _each("key", "has", _KEYS),
}


def with_threshold(condition: Condition, random: Random) -> Condition:
    if condition.value is not None:
        return condition
    return condition._replace(value=round(exp(random.uniform(log(2), log(LARGEST_THRESHOLD)))))
