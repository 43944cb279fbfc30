"""Valid calls of each API, written from PyTorch's documentation. They share nothing with scattercheck's strategies."""

from collections.abc import Sequence
from functools import partial, reduce
from math import inf, nan, prod
from typing import Any

import numpy as np
import torch

from planting.calls import SIGNATURES, Call, is_in_place, read, stem
from planting.conditions import DTYPES, FLOATS, WIDTHS, Condition
from planting.faults import Choices, Generator

MOST_ELEMENTS = 1 << 17
LONGEST = 1 << 16
Shape = Sequence[int]
Arguments = tuple[list[Any], dict[str, Any]]

_HAS_OUT = ("gather", "take_along_dim", "index_select", "index_add", "index_copy", "index_reduce", "masked_select")
_TAKES_INT32 = ("embedding_bag", "index_select", "index_add", "index_reduce", "getitem", "setitem", "index_put")
_ONLY_FLOATS = ("embedding_bag", "embedding", "index_reduce", "segment_reduce")
_DUPLICATES = Condition("indices", "are:", "duplicates")


class _Sketch:
    """One call in the making. Values matter only for the special ones among them, so most are 1."""

    def __init__(self, api: str, choices: Choices) -> None:
        self.name, self.in_place = stem(api), is_in_place(api)
        self.is_method = api.startswith("torch.Tensor.")
        self.pick, self.flag, self.number = choices.pick, choices.flag, choices.number
        self.dtype = getattr(torch, self.pick("dtype", FLOATS if self.name in _ONLY_FLOATS else DTYPES))

    def extent(self, name: str, others: int = 1) -> int:
        """One that keeps a tensor within bounds whose other axes hold so many elements."""
        kind, number = self.pick(f"{name} kind", "1sssssllv"), self.number(name)
        if kind == "v":
            size = self.pick(f"{name} width", WIDTHS) * (1 + int(number * 3))
        else:
            size = {"1": 1, "s": 2 + int(number * 5), "l": int(LONGEST**number)}[kind]
        return max(min(size, MOST_ELEMENTS // max(others, 1)), 1)

    def shape(self, name: str, least: int = 1, most: int = 5, others: int = 1) -> list[int]:
        sizes = [1] * self.pick(f"{name} rank", range(least, most + 1))
        for axis in sorted(range(len(sizes)), key=lambda axis: self.number(f"{name} turn {axis}")):
            sizes[axis] = self.extent(f"{name} {axis}", prod(sizes) * others)
        return sizes

    def axis(self, rank: int, name: str = "axis") -> int:
        return self.pick(name, range(rank)) - rank * self.flag(f"{name} negative", 0.3)

    def count(self, others: int) -> int:
        return 0 if self.flag("no index", 0.05) else self.extent("count", others)

    def narrowed(self, name: str, shape: Shape) -> list[int]:
        """A shape that broadcasts to the one given."""
        if self.flag(f"{name} whole"):
            return list(shape)
        kept = [1 if self.flag(f"{name} one {axis}", 0.4) else size for axis, size in enumerate(shape)]
        return kept[self.pick(f"{name} dropped", [0, *range(len(shape) + 1)]) :]

    def laid_out(self, name: str, shape: Shape, make: Any, *, written: bool = False) -> torch.Tensor:
        """`make` gives the values for a shape. A tensor that is written to must not overlap itself."""
        axes = range(len(shape))
        repeats = not written and self.flag(f"{name} expanded", 0.25)
        stored = [min(shape[at], 1) if repeats and self.flag(f"{name} repeats {at}") else shape[at] for at in axes]
        order = list(axes)
        if self.flag(f"{name} permuted", 0.3):
            order.sort(key=lambda axis: self.number(f"{name} place {axis}"))
        gap = self.pick(f"{name} gap", axes) if shape and self.flag(f"{name} gaps", 0.3) else None
        strides, step = [0] * len(shape), 1
        for axis in reversed(order):
            strides[axis] = step = step * (2 if axis == gap else 1)
            step *= max(stored[axis], 1)
        offset, values = 3 * self.flag(f"{name} offset", 0.3), make(stored)
        storage = torch.empty(offset + step, dtype=values.dtype)
        return storage.as_strided(stored, strides, offset).copy_(values).expand(tuple(shape))

    def specials(self, name: str) -> list[Any]:
        if self.dtype == torch.bool:
            options = [False]
        elif self.dtype.is_floating_point or self.dtype.is_complex:
            options = [nan, inf, -0.0, torch.finfo(self.dtype).max, 0.0, -1.0]
        else:
            options = [torch.iinfo(self.dtype).max, 0, *[-1] * self.dtype.is_signed]
        return [value for value in options if self.flag(f"{name} holds {value}", 0.25)]

    def data(self, name: str, shape: Shape) -> torch.Tensor:
        def make(stored: Shape) -> torch.Tensor:
            values, first = torch.ones(prod(stored), dtype=self.dtype), self.specials(name)[: prod(stored)]
            values[: len(first)] = torch.tensor(first, dtype=self.dtype)
            return values.view(tuple(stored))

        return self.laid_out(name, shape, make, written=name == "out" or (name == "input" and self.in_place))

    def scalar(self, name: str = "source") -> Any:
        return next(iter(self.specials(name)), True if self.dtype == torch.bool else 1)

    def value(self) -> Any:
        return self.scalar() if self.flag("scalar") else self.data("source", ())

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(int(self.number("values") * 2**32))

    def index(self, shape: Shape, extent: int, along: int | None = None, name: str = "index") -> torch.Tensor:
        """Its pattern runs along one axis, or through all of it. Only a subscript may count from the end."""
        dtype = torch.int32 if self.name in _TAKES_INT32 and self.flag("int32", 0.4) else torch.int64

        def make(stored: Shape) -> torch.Tensor:
            count, random = prod(stored) if along is None else stored[along], self.generator()
            pattern = self.pick(f"{name} pattern", ("random", "sorted", "equal", "rising", "falling", "spread"))
            if pattern in ("random", "sorted"):
                lane = random.integers(extent, size=count)
                lane = np.sort(lane) if pattern == "sorted" else lane
            else:
                step = {"equal": 0, "rising": 1, "falling": -1, "spread": 2}[pattern]
                start = self.pick(f"{name} start", (0, max(extent - count, 0), extent - 1))
                lane = (start + step * np.arange(count)) % extent
            if SIGNATURES[self.name].family == "subscript" and self.flag(f"{name} negative", 0.3):
                lane[::2] -= extent
            view = stored if along is None else [count if at == along % len(stored) else 1 for at in range(len(stored))]
            return torch.from_numpy(lane).to(dtype).view(tuple(view))

        return self.laid_out(name, shape, make)

    def mask(self, shape: Shape, name: str = "mask") -> torch.Tensor:
        density = self.pick(f"{name} density", (0, 0.1, 0.5, 0.9, 1))
        return self.laid_out(name, shape, lambda to: torch.as_tensor(self.generator().random(tuple(to)) < density))

    def reducing(self, names: Sequence[str], arguments: list[Any]) -> Arguments:
        return [*arguments, self.pick("reduce", names)], {"include_self": self.flag("include_self")}

    def elements(self) -> Arguments:
        shape = self.shape("input")
        x, axis, is_along = self.data("input", shape), self.axis(len(shape)), self.name == "take_along_dim"
        if is_along and self.flag("flat", 0.3):
            return [x, self.index([self.count(1)], prod(shape))], {}
        picks = list(shape)
        if not is_along and self.flag("smaller", 0.3):
            picks = [max(size - self.flag(f"smaller {at}"), 1) for at, size in enumerate(shape)]
        picks[axis] = self.count(prod(picks) // picks[axis])
        index = self.index(picks, shape[axis], axis)
        if is_along:
            return [x, index, axis], {}
        if self.name == "gather":
            return [x, axis, index], {"sparse_grad": True} if self.flag("sparse", 0.2) else {}
        if self.flag("larger", 0.3):
            picks[self.pick("larger axis", range(len(picks)))] += 1
        is_scalar = self.name == "scatter" and self.flag("scalar", 0.4)
        arguments = [x, axis, index, self.scalar() if is_scalar else self.data("source", picks)]
        if self.name == "scatter_reduce":
            return self.reducing(("sum", "prod", "mean", "amax", "amin"), arguments)
        is_reducing = self.name == "scatter" and self.flag("reduces")
        return arguments, {"reduce": self.pick("reduce", ("add", "multiply"))} if is_reducing else {}

    def slices(self) -> Arguments:
        shape = self.shape("input")
        axis, picks = self.axis(len(shape)), list(shape)
        picks[axis] = self.count(prod(shape) // shape[axis])
        arguments = [self.data("input", shape), axis, self.index([picks[axis]], shape[axis])]
        if self.name != "index_select":
            arguments.append(self.value() if self.name == "index_fill" else self.data("source", picks))
        if self.name == "index_reduce":
            return self.reducing(("prod", "mean", "amax", "amin"), arguments)
        has_alpha = self.name == "index_add" and self.dtype != torch.bool and self.flag("alpha")
        return arguments, {"alpha": 2} if has_alpha else {}

    def flat(self) -> Arguments:
        shape, picks = self.shape("input", 0), [0] if self.flag("no index", 0.05) else self.shape("index", 0, 3)
        arguments = [self.data("input", shape), self.index(picks, prod(shape))]
        if self.name == "take":
            return arguments, {}
        return [*arguments, self.data("source", picks)], {"accumulate": self.flag("accumulate")}

    def embedding(self) -> Arguments:
        shape = self.shape("input", 2, 2)
        index = self.index(self.shape("index", 0, 3, shape[1]), shape[0])
        return [index, self.data("input", shape)], self.table_options()

    def table_options(self) -> dict[str, Any]:
        return {"sparse": self.flag("sparse", 0.3)} | ({"padding_idx": 0} if self.flag("padding", 0.3) else {})

    def cuts(self, total: int, count: int) -> np.ndarray:
        """The offsets of so many segments, and the end of the last."""
        if self.flag("even"):
            return np.linspace(0, total, count + 1).astype(np.int64)
        return np.r_[0, np.sort(self.generator().integers(total + 1, size=count - 1)), total]

    def bags(self) -> Arguments:
        shape = self.shape("input", 2, 2)
        index = self.index(self.shape("index", 1, 2, shape[1]), shape[0])
        options = self.table_options() | {"mode": self.pick("reduce", ("sum", "mean", "max"))}
        if index.ndim == 1:
            cuts, has_end = self.cuts(len(index), self.extent("count", shape[1])), self.flag("last offset", 0.3)
            row = torch.from_numpy(cuts if has_end else cuts[:-1]).to(index.dtype)
            options |= {"offsets": row, "include_last_offset": has_end}
        if options["mode"] == "sum" and self.flag("weights"):
            options["per_sample_weights"] = self.data("source", index.shape)
        return [index, self.data("input", shape)], options

    def nonzero(self) -> Arguments:
        shape = self.shape("input", 0)
        if self.flag("mostly ones"):
            x = self.data("input", shape)
        else:
            x = self.laid_out("input", shape, lambda stored: self.mask(stored).to(self.dtype))
        if self.name == "nonzero_static":
            return [x], {"size": self.extent("count")}
        return [x], {"as_tuple": True} if self.name == "nonzero" and shape and self.flag("tuple", 0.3) else {}

    def strided(self) -> Arguments:
        """Strides count in the storage, so the input has one without gaps, all to itself."""
        x = self.data("input", self.shape("input")).clone()
        offset, window = self.pick("offset", (0, x.numel() // 3)), self.shape("window", 1, 3)
        strides, step = [], self.pick("step", (1, 2))
        for axis, size in enumerate(window):
            window[axis] = max(min(size, (x.numel() - offset) // step), 1)
            strides.append(step)
            step *= window[axis]
        order = -1 if self.flag("row-major") else 1
        return [x, self.data("source", window[::order]), window[::order], strides[::order], offset], {}

    def select(self) -> Arguments:
        shape = self.shape("input")
        x, axis = self.data("input", shape), self.axis(len(shape))
        position = self.pick("position", (0, shape[axis] // 2, shape[axis] - 1)) - shape[axis] * self.flag("from end")
        source = [self.data("source", x.select(axis, position).shape)] if self.name == "select_scatter" else []
        return [x, *source, axis, position], {}

    def slice(self) -> Arguments:
        shape = self.shape("input")
        x, axis, step = self.data("input", shape), self.axis(len(shape)), self.pick("step", (1, 1, 2, 3))
        start = self.pick("start", (0, shape[axis] // 2)) - shape[axis] * self.flag("from end", 0.3)
        end = self.pick("end", (shape[axis], max(shape[axis] - 1, 1)))
        shape[axis] = len(range(shape[axis])[start:end:step])
        return [x, self.data("source", shape), axis, start, end, step], {}

    def diagonal(self) -> Arguments:
        shape = self.shape("input", 2)
        x, rank = self.data("input", shape), len(shape)
        first = self.axis(rank)
        where = self.pick("offset", range(-2, 3)), first, (first + self.pick("second", range(1, rank))) % rank
        return [x, self.data("source", x.diagonal(*where).shape), *where], {}

    def fill_diagonal(self) -> Arguments:
        shape = self.shape("input", 2)
        if len(shape) > 2:
            shape = [min(shape[0], int(MOST_ELEMENTS ** (1 / len(shape))))] * len(shape)
        return [self.data("input", shape), self.scalar()], {"wrap": self.flag("wrap")}

    def masked(self) -> Arguments:
        shape = self.shape("input", 0)
        x = self.data("input", shape if self.in_place else self.narrowed("input", shape))
        mask = self.mask(self.narrowed("mask", shape))
        if self.name == "masked_select":
            return [x, mask], {}
        if self.name == "masked_fill":
            return [x, mask, self.value()], {}
        needed = int(mask.expand(np.broadcast_shapes(x.shape, mask.shape)).sum())
        sizes = self.pick("source shape", ([needed], [needed + 2], [2, (needed + 1) // 2], shape))
        return [x, mask, self.data("source", sizes)], {}

    def where(self) -> Arguments:
        shape = self.shape("input", 0)
        scalar = self.pick("scalar", ("", "", "source", "" if self.is_method else "input"))
        x, other = (
            self.scalar(role) if role == scalar else self.data(role, self.narrowed(role, shape))
            for role in ("input", "source")
        )
        mask = self.mask(self.narrowed("mask", shape))
        return [x, mask, other] if self.is_method else [mask, x, other], {}

    def segments(self) -> Arguments:
        shape = self.shape("input")
        axis = self.pick("axis", range(len(shape)))
        offsets = self.cuts(shape[axis], self.extent("count", prod(shape) // shape[axis]))
        name = self.pick("given as", ("lengths", "offsets"))
        row = torch.from_numpy(np.diff(offsets) if name == "lengths" else offsets)
        bounds = self.laid_out("index", [*shape[:axis], len(row)], lambda _: row, written=True)
        options = {name: bounds, "axis": axis} | ({"initial": 1} if self.flag("initial", 0.3) else {})
        return [self.data("input", shape), self.pick("reduce", ("sum", "mean", "max", "min", "prod"))], options

    def key(self, shape: Shape) -> tuple[Any, ...]:
        kinds = ("tensor", "tensor", "mask")
        if self.name != "index_put":
            kinds += ("integer", "slice", "slice", "step")
        used = self.pick("parts", range(1, len(shape) + 1))
        axis = len(shape) - used if self.name != "index_put" and self.flag("ellipsis first", 0.15) else 0
        parts: list[Any] = [Ellipsis] * (axis > 0)
        chosen = {at: self.pick(f"part {at}", kinds) for at in range(axis, axis + used)}
        others = prod(size for at, size in enumerate(shape) if chosen.get(at, "slice") in ("slice", "step"))
        picks = [0] if self.flag("no index", 0.05) else self.shape("index", 0, 3, others)
        while axis in chosen:
            kind, size, taken = chosen[axis], shape[axis], 1
            if kind == "mask" and not any(getattr(part, "dtype", None) == torch.bool for part in parts):
                taken = self.pick("mask rank", range(1, max(chosen) - axis + 2))
                parts.append(self.mask(shape[axis : axis + taken]))
            elif kind in ("tensor", "mask"):
                # Beside a mask, one position goes with any number of true elements.
                sizes = [1] if "mask" in chosen.values() else self.narrowed(f"index {axis}", picks)
                parts.append(self.index(sizes, size, name=f"index {axis}"))
            elif kind == "integer":
                parts.append(self.pick(f"position {axis}", (0, size - 1, -1)))
            else:
                parts.append(slice(self.pick(f"start {axis}", (None, size // 2)), None, 2 if kind == "step" else None))
            axis += taken
        if self.name != "index_put":
            if self.flag("new axis", 0.2):
                parts.insert(self.pick("new axis place", range(len(parts) + 1)), None)
            if all(part is not Ellipsis for part in parts) and self.flag("ellipsis last", 0.1):
                parts.append(Ellipsis)
        return tuple(parts)

    def subscript(self) -> Arguments:
        shape = self.shape("input")
        x, key = self.data("input", shape), self.key(shape)
        if self.name == "getitem":
            return [x, key], {}
        if self.name == "setitem" and self.flag("scalar", 0.3):
            return [x, key, self.scalar()], {}
        source = self.data(
            "source", self.narrowed("source", torch.zeros((), dtype=torch.bool).expand(shape)[key].shape)
        )
        return [x, key, source], {"accumulate": self.flag("accumulate")} if self.name == "index_put" else {}


def _fresh(value: Any) -> Any:
    """torch is asked about row-major copies: a call may write to them, and its own faults on views stay out of this."""
    return value.clone(memory_format=torch.contiguous_format) if torch.is_tensor(value) else value


def sample(api: str, choices: Choices) -> Call | None:
    sketch, function = _Sketch(api, choices), reduce(getattr, api.split(".")[1:], torch)
    family = SIGNATURES[sketch.name].family
    try:
        args, kwargs = getattr(sketch, "masked" if family == "mask" else family.replace(" ", "_"))()
        result = function(*map(_fresh, args), **{name: _fresh(value) for name, value in kwargs.items()})
        # Only __setitem__ returns nothing.
        if not (args[0] if result is None else result[0] if isinstance(result, tuple) else result).numel():
            return None
        has_out = sketch.name in _HAS_OUT or (sketch.name == "where" and all(map(torch.is_tensor, args)))
        if has_out and not sketch.is_method and sketch.flag("out", 0.3):
            kwargs["out"] = sketch.data("out", result.shape)
    except (RuntimeError, IndexError, ValueError):
        # No kernel for the dtype, a scalar that does not fit it, or options that do not go together.
        return None
    call = read(api, args, kwargs)
    # The documentation calls this undefined.
    return None if kwargs.get("accumulate") is False and _DUPLICATES.holds(call) else call


def generate(api: str, wanted: Sequence[tuple[str, int]]) -> list[Any]:
    """A fault for each key and number of conditions."""
    torch.set_num_threads(1)
    generator = Generator(api, partial(sample, api))
    return [generator.fault(key, size).plain for key, size in wanted]
