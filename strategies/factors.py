"""The choices of a strategy as the factors of a covering array. An item is one factor at one level."""

import re
from functools import cache

from scattercheck.oracles.rules import Condition, Stance
from scattercheck.strategies.draw import Value
from scattercheck.strategies.labels import Role, declared, topic
from scattercheck.strategies.sizes import CLASSES, size_class
from scattercheck.strategies.sketch import RESHAPED
from scattercheck.strategies.space import Form, Style
from scattercheck.strategies.structure import Structure

Item = tuple[str, Value]

# That of the call's longest extent, whichever it is.
SIZE_CLASS = "size class"
# Of these, only a value of 1 is an item.
SMALL_SIZES = ("size", "count", "indexed size", "examples")
# They say how one rule is broken. Small spaces go through them in full.
_DETAILS_OF_FLAWS = ("change", "changed argument", "bad axis", "mask dtype", "dtype of updates", "rank 0", "example")
# What selects a kernel. The form holds the options of the call.
_KERNEL = ("dtype", "layout", SIZE_CLASS, "rank", "axis", "indices", "mask", "form")
# Each with the level at which it is not exclusive.
_EXCLUSIVE = {"flaw": "none", "outlier": "none", "empty": "no", "negative count": "no"}
_EXCLUSIVE |= {condition.value: "no" for condition in (Condition.SCALAR_INPUT, Condition.ZERO_DEPTH)}
# The coarse levels join the options of these that take much the same path: all but the ones listed.
_KEPT_APART = {
    "flaw": ("none", RESHAPED),
    "outlier": ("none", "negative", "just past the end"),
    "shared": ("no", "updates is x", "updates is a view of x"),
}
# And each of these numbers stands for the higher ones too.
_HIGHEST = {"rank": 5, "axis": 3, "depth": 4, "parts": 4, "mask rank": 3, "step": 2}
_WITHOUT_ELEMENTS = frozenset({"empty", "flaw", Condition.SCALAR_INPUT.value, Condition.ZERO_DEPTH.value})
_WAYS_TO_PASS = ("passed as", "shared", "out", "keywords")
_CONDITIONS = {condition.value: condition for condition in Condition}
# The parts of a subscript from this one on are one factor.
_LAST_PART = 2


@cache
def items_of(label: str, value: Value, fine: bool = True) -> tuple[Item, ...]:
    name, about = topic(label), declared(label)
    if not fine and name in _KEPT_APART and value not in _KEPT_APART[name]:
        value = "other"
    if not fine and value == Style.TUPLE and name == "passed as":
        value = Style.LIST.value
    if not fine and name in _HIGHEST:
        value = min(int(value), _HIGHEST[name])
    if name in SMALL_SIZES:
        return ((name, 1),) * (value == 1)
    if about.role is Role.DETAIL or name in _DETAILS_OF_FLAWS:
        return ()
    if about.role is Role.LARGE:
        level = size_class(int(value))
        return ((name, level), (SIZE_CLASS, level)) if level else ((name, 0),)
    if name == "key":
        return ((f"key.{min(int(label.partition('.')[2]), _LAST_PART)}", value),)
    return ((re.sub(r"\d+$", "", label) if about.per_argument else name, value),)


def can_be_blunt(item: Item) -> bool:
    return item[0].startswith(("layout", "indices")) and item[1] not in ("contiguous", "unique")


def blunt_choices(structure: Structure) -> list[str]:
    """Those that an axis of size 1 leaves without effect. The call does not count for them."""
    slots, unusual = structure.slots, structure.unusual
    if not _WITHOUT_ELEMENTS.isdisjoint(unusual) or unusual.get("mask") == "all false":
        return []
    views = [f"layout.{name}" for name, view in structure.layouts.items() if not view.shows_in(slots[name].shape)]
    is_lone = structure.choices.get("count.0") == 1 and "count.1" not in unusual
    return [*views, "indices"] if is_lone and "indices" in unusual else views


def is_exclusive(item: Item) -> bool:
    """Whether it makes a call invalid or leaves it nothing to do, so that the call says nothing about other pairs."""
    factor, level = item
    return _EXCLUSIVE.get(factor, level) != level or item == ("mask", "all false")


def selects_kernel(item: Item) -> bool:
    return item[0].partition(".")[0] in _KERNEL


def is_size(item: Item) -> bool:
    return item[0] == SIZE_CLASS or declared(item[0]).role is Role.LARGE


def is_sparing(item: Item) -> bool:
    """Whether a row has it only on purpose, as it is costly."""
    return is_size(item) and item[1] in CLASSES[-2:]


def is_fine(item: Item) -> bool:
    """A costly size class on one extent. The coarse pairs have that class once, on any extent."""
    return is_size(item) and item[0] != SIZE_CLASS and item[1] in CLASSES[-2:]


def is_doubtful(item: Item, form: Form) -> bool:
    """Whether the documentation may leave it to the framework to take such an argument at all."""
    factor, level = item
    if factor == "index dtype":
        return level not in form.rules.index_dtypes
    if factor in _CONDITIONS:
        return form.rules.stance(_CONDITIONS[factor]) is Stance.OPTIONAL and not is_exclusive(item)
    return factor.partition(".")[0] in _WAYS_TO_PASS
