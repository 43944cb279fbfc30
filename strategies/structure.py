"""A structure: everything about a batch of cases but the numbers in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import import_module
from itertools import product
from math import prod
from types import ModuleType
from typing import Any

import numpy as np

from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import NAME, Array
from scattercheck.oracles.rules import Operation
from scattercheck.strategies.draw import Draw, Source, Value, simplest
from scattercheck.strategies.flaws import spoil
from scattercheck.strategies.handover import Handover, draw_handover
from scattercheck.strategies.labels import declared, is_class, topic
from scattercheck.strategies.layouts import Layout, draw_layout
from scattercheck.strategies.published import EXAMPLES
from scattercheck.strategies.sketch import Sketch, Slot
from scattercheck.strategies.space import Form, Space
from scattercheck.strategies.styles import ELEMENTS
from scattercheck.strategies.values import edges, fill_values

# The topics that reach a reducer's own code. The reducers of an operation share their checks and their addressing.
ARITHMETIC = frozenset({"dtype", "values", "indices"})


@dataclass(frozen=True, kw_only=True)
class Structure:
    choices: Mapping[str, Value]
    options: Mapping[str, Sequence[Value]]
    form: Form
    variant: str
    dtype: str
    index_dtype: str | None
    palette: str
    slots: Mapping[str, Slot]
    constants: Mapping[str, Any]
    layouts: Mapping[str, Layout]
    # Under vmap: the mapped axis of each mapped argument, and how many examples one call covers.
    mapped: Mapping[str, int]
    examples: int
    handover: Handover = field(default_factory=Handover)

    @cached_property
    def elements(self) -> int:
        return sum(prod(slot.shape) for slot in self.slots.values()) + prod(self.constants.get("shape", (0,)))

    @cached_property
    def unusual(self) -> dict[str, Value]:
        """The choices that are not the simplest. They alone make the structure again."""
        return {label: value for label, value in self.choices.items() if value != self.options[label][0]}

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Structures with the same identity fill alike."""
        choices = (item for item in self.unusual.items() if item[0] not in ("form", "variant"))
        dtypes = (self.dtype, self.index_dtype, *(slot.dtype for slot in self.slots.values()))
        return self.form.kind, dtypes, self.examples, tuple(self.mapped), *choices

    @cached_property
    def signature(self) -> str:
        """What a compiler specialises on."""
        slots = [(slot.shape, NAME[slot.dtype]) for slot in self.slots.values()]
        return repr((slots, self.constants, self.layouts, self.mapped, self.examples, self.handover or None))

    @cached_property
    def topics(self) -> frozenset[str]:
        """Of its classes of input."""
        return frozenset(topic(label) for label in self.unusual if is_class(label))

    def chosen(self, label: str) -> Value | None:
        """None if it has no such choice. Raises UnknownLabel if no structure has."""
        declared(label)
        return self.choices.get(label)

    def plainly(self) -> "Structure":
        """The same values, passed as the contract spells it. `out` stays, as a call may be refused for that."""
        return replace(self, handover=Handover(out=self.handover.out))

    def classes(self) -> Iterator[str]:
        """The classes of input that it belongs to, other than the simplest."""
        for label, value in self.unusual.items():
            if is_class(label):
                yield topic(label) if value == "yes" or isinstance(value, int) else f"{topic(label)}: {value}"

    def fill(self, seed: int, fills: int) -> Batch:
        rng = np.random.Generator(np.random.SFC64(seed))
        salts = rng.integers(1, 2**30, (fills, 1))
        salts[0] = 0
        total = sum(prod(slot.shape) for slot in self.slots.values() if slot.filler is None)
        arrays: dict[str, Array] = {}
        first = 0
        for name, slot in self.slots.items():
            if slot.filler is not None:
                array = slot.filler(fills, rng)
            else:
                size = prod(slot.shape)
                with np.errstate(all="ignore"):
                    array = fill_values(self.palette, slot.dtype, first, size, total, salts, rng)
                array, first = array.reshape(fills, *slot.shape), first + size
            if name in self.layouts:
                array = self.layouts[name].constrain(array)
            if self.mapped and name not in self.mapped:
                array = array[:: self.examples].repeat(self.examples, axis=0)
            arrays[name] = array
        return Batch(fills, arrays, self.constants)


@cache
def _strategy(operation: Operation) -> ModuleType:
    return import_module(f"scattercheck.strategies.{operation}")


def build(space: Space, pins: Mapping[str, Value], source: Source = simplest) -> Structure:
    """Make the structure that has the pinned choices, and takes the others from the source."""
    draw = Draw(pins, source)
    form = space.by_name[draw.pick("form", tuple(space.by_name), None)]
    variant = draw.pick("variant", form.variants, None)
    if pins.get("example") in EXAMPLES:
        return _published(space, draw, form, variant)
    strategy = _strategy(form.operation)
    s = Sketch(draw, form, variant, strategy.CONDITIONS, space.smooth)
    strategy.sketch(s)
    if "alpha" in form.takes:
        s.constants["alpha"] = draw.number("alpha", (2, 3))
    if "fill" in form.takes:
        s.scalar("fill")
    _draw_edges(s, space.smooth)
    spoil(s)
    # x first, whatever the order of drawing, so that it counts from 1 in a reproducer.
    slots = dict(sorted(s.slots.items(), key=lambda item: item[0] != "x"))
    layouts = {
        name: layout
        for name, slot in slots.items()
        if (layout := draw_layout(draw, name, slot.shape, space.layouts, name == form.writes))
    }
    mapped = _draw_mapping(draw, slots, form.writes) if space.mapped else {}
    examples = draw.number("examples", range(1, 4), 0.1) if mapped else 1
    handover = draw_handover(s, form, space, layouts, mapped)
    return Structure(
        choices=draw.values,
        options=draw.options,
        form=form,
        variant=variant,
        dtype=NAME[s.dtype],
        index_dtype=None if s.index_dtype is None else NAME[s.index_dtype],
        palette=s.palette,
        slots=slots,
        constants=s.constants,
        layouts=layouts,
        mapped=mapped,
        examples=examples,
        handover=handover,
    )


def _draw_edges(s: Sketch, smooth: bool) -> None:
    """A Python scalar reaches a kernel through conversions of its own, whatever the tensors hold."""
    for name in () if smooth else ELEMENTS:
        if name in s.constants and (found := edges(s.dtype)):
            chosen = s.draw.pick(f"values.{name}", ("as in the tensors", *found), 0.85)
            s.constants[name] = found.get(chosen, s.constants[name])


def _published(space: Space, draw: Draw, form: Form, variant: str) -> Structure:
    example = EXAMPLES[draw.pick("example", ("none", *EXAMPLES))]
    batch = Batch.of(**example.arguments)

    def slot(array: Array) -> Slot:
        return Slot(array.shape[1:], array.dtype, lambda fills, rng: array.repeat(fills, axis=0))

    transposed = example.transposed and "transposed" in space.layouts
    index_dtypes = (NAME[array.dtype] for name, array in batch.arrays.items() if name.startswith("index"))
    return Structure(
        choices=draw.values,
        options=draw.options,
        form=form,
        variant=variant,
        dtype=NAME[batch.arrays["x"].dtype],
        index_dtype=next(index_dtypes, None),
        palette="distinct",
        slots={name: slot(array) for name, array in batch.arrays.items()},
        constants=batch.constants,
        layouts=dict.fromkeys(batch.arrays, Layout("transposed", (1, 0))) if transposed else {},
        mapped=dict.fromkeys(batch.arrays, 0) if space.mapped else {},
        examples=1,
    )


def published_structures(space: Space) -> Iterator[Structure]:
    for form, (name, example) in product(space.forms, EXAMPLES.items()):
        if example.fits(form) and not (space.smooth and example.arguments["x"].dtype.kind == "i"):
            yield from (build(space, {"form": form.name, "variant": v, "example": name}) for v in form.variants)


def _draw_mapping(draw: Draw, slots: Mapping[str, Slot], written: str | None) -> dict[str, int]:
    """An argument that is written to is always mapped, since each example writes its own values."""
    mapped = [name for name in slots if name == written or draw.pick(f"unmapped.{name}", ("no", name), 0.6) == "no"]
    return {
        name: draw.number(f"mapped axis.{name}", range(len(slots[name].shape) + 1), 0.6)
        for name in mapped or list(slots)[:1]
    }
