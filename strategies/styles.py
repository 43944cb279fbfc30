"""Styles: other ways to pass the same values, such as a list for a tensor, or a tensor for an integer."""

from collections.abc import Callable, Iterator, Mapping
from math import prod
from typing import Any, NamedTuple

from scattercheck.oracles.batch import Name
from scattercheck.oracles.dtypes import NAME
from scattercheck.oracles.judge import DATA
from scattercheck.oracles.rules import Condition
from scattercheck.strategies.sketch import Sketch, Slot
from scattercheck.strategies.space import Form, Style

PLAIN = "plain"
USUAL = 0.93
# An argument in one of these styles is written into the program, so it is kept short.
WRITTEN_OUT = (Style.LIST, Style.TUPLE, Style.ARRAY, Style.NUMPY_SCALAR, Style.PYTHON_SCALAR)
MOST_WRITTEN_OUT = 256
SPARSE = (Style.COO, Style.CSR)
# The Python scalars that stand for an element. Other constants are integers, or hold some.
ELEMENTS = ("value", "fill")
# A framework gives a list or an array whichever dtype it needs, so these flaws would be gone.
_OF_DTYPE = (Condition.FLOAT_INDEX.value, Condition.NUMERIC_MASK.value, Condition.MIXED_DTYPES.value)


def with_leaves(constant: Any, change: Callable[[Any], Any]) -> Any:
    """A constant with each integer and each Name changed. A list of integers is an index, and stays, as a bool does."""
    if isinstance(constant, slice):
        return slice(*(with_leaves(part, change) for part in (constant.start, constant.stop, constant.step)))
    if isinstance(constant, tuple) or (isinstance(constant, list) and any(isinstance(p, Name) for p in constant)):
        return type(constant)(with_leaves(part, change) for part in constant)
    return change(constant) if type(constant) in (int, Name) else constant


def leaves(constant: Any) -> list[Any]:
    found: list[Any] = []
    with_leaves(constant, found.append)
    return found


class Call(NamedTuple):
    """What decides which styles can stand for an argument."""

    sketch: Sketch
    # The tensors that have to stay as they are: views, and those that are written, mapped or differentiated.
    fixed: frozenset[str]

    def fits(self, argument: str, style: Style, dtypes: tuple[str, ...]) -> bool:
        s = self.sketch
        if argument in s.slots:
            slot = s.slots[argument]
            return (not dtypes or NAME[slot.dtype] in dtypes) and self._fits_tensor(argument, slot, style)
        if argument in ELEMENTS:
            return NAME[s.dtype] != "bfloat16"
        found = leaves(s.constants.get(argument))
        if argument == "shape" and style in (Style.LIST, Style.ARRAY, Style.TENSOR):
            return bool(found)
        if style is Style.ARRAY:
            names = [leaf.name for leaf in found if isinstance(leaf, Name)]
            return bool(names) and all(self._fits_tensor(name, s.slots[name], style) for name in names)
        numbers = [leaf for leaf in found if isinstance(leaf, int)]
        bits = 31 if style is Style.TENSOR else 63
        return bool(numbers) and all(-(2**bits) <= number < 2**bits for number in numbers)

    def _fits_tensor(self, name: str, slot: Slot, style: Style) -> bool:
        s, rank, size = self.sketch, len(slot.shape), prod(slot.shape)
        if name in self.fixed or s.flaw in _OF_DTYPE:
            return False
        if style not in WRITTEN_OUT:
            # A ragged tensor without rows has no row length.
            return {Style.COO: rank > 0, Style.CSR: rank == 2}.get(style, rank > 1 and size > 0)
        dtype, is_index = NAME[slot.dtype], not name.startswith((*DATA, "mask"))
        # An index of a dtype that is not documented might be given one that is.
        if size > MOST_WRITTEN_OUT or dtype == "bfloat16" or (is_index and dtype not in s.rules.index_dtypes):
            return False
        if style in (Style.ARRAY, Style.NUMPY_SCALAR):
            return style is Style.ARRAY or not rank
        # Python's numbers have no dtype, and an empty list has no shape.
        is_usual = not is_index or dtype == s.rules.index_dtypes[0]
        return is_usual and size > 0 and (style is Style.PYTHON_SCALAR) == (not rank)


def _choose(call: Call, form: Form) -> Iterator[tuple[str, Style]]:
    for argument, offered in form.styles:
        options = [style.value for style, dtypes in offered if call.fits(argument, style, dtypes)]
        if options and (chosen := call.sketch.draw.pick(f"passed as.{argument}", (PLAIN, *options), USUAL)) != PLAIN:
            yield argument, Style(chosen)


def draw_styles(s: Sketch, form: Form, fixed: frozenset[str]) -> Mapping[str, Style]:
    """The arguments that are not passed plainly."""
    return dict(_choose(Call(s, fixed), form))
