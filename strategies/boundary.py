"""Boundary cases: every class of input on its own, then the classes that are known to interact.

They are found by walking the choices that a strategy makes, so a new choice is covered without further work. Those of
one shape stand together, the most telling shapes first, since a compiled mode pays for each.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice, product, zip_longest
from random import Random
from typing import TypeVar

from scattercheck.strategies.draw import Source, Value
from scattercheck.strategies.labels import declared, is_class, topic
from scattercheck.strategies.sketch import EMPTY_AXIS, LARGE, MAX_RANK, RESHAPED
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build

Pins = Mapping[str, Value]
# Each topic or label with the options to try, or None for all. Later topics may be choices that earlier ones bring up.
Theme = Mapping[str, Sequence[Value] | None]
Item = TypeVar("Item")

# Topics that change what is in the tensors, and so need no new shape.
_CONTENT = {"outlier", "indices", "mask", "values", "key"}
_MAPPING = {"unmapped", "negative axis", "key", "batched", "single index", "empty", "rank-0 index", "rank-0 updates"}
_MAPPING |= {f"broadcast {name}" for name in ("updates", "mask", "input", "index")}
_NARROW = ("uint8", "int8", "bfloat16", "float16")
# Of the large sizes, those next to a threshold. The random search has the others.
_SIZES = (8, 17, 33, 129, 256, 257, 2047, 2049, 65537)
# From this size on a case has the fewest axes, unless it asks for more. Kernels often have a path for vectors.
_VECTOR = 600
# How many kinds of form keep their boundary cases, at about 2 MB each. Checks of one operation follow each other.
PLANS = 32

# The threshold of every parallel kernel is below this, and a check that fails in another thread may not reach Python.
_PARALLEL: Theme = {"large index count": LARGE[-1:], "outlier": ("none", "just past the end", "negative")}
# Integers add up exactly, so one lost update shows. Threads may split the indices, or the elements of each slice.
_CONTENDED: tuple[Theme, ...] = tuple(
    {"dtype": ("int64",), "indices": ("all the same",), **sizes}
    for sizes in ({"large index count": (32769,)}, {"rank": (2,), "count": (2,), "large other axis": (32769,)})
)
# What every mode should meet: precision that a compiler may lose, sums whose order shows, and integers that trap.
_VALUES: tuple[Theme, ...] = (
    {"dtype": ("float64",), "values": ("fine", "fractions")},
    {"indices": ("all the same",), "values": ("fractions",)},
    {"dtype": ("int32",), "values": ("zeros", "extremes")},
)
# A subscript that is not a tuple has a path of its own.
_BARE_KEY: Theme = {"parts": (1,), "outlier": ("none", "negative", "just past the end")}
# Each coordinate of an index has a bound of its own.
_COORDINATES: Theme = {"rank": (2,), "depth": (2,), "outlier": None}
_BROADCASTS: tuple[Theme, ...] = tuple(
    {f"broadcast {name}": ("yes",), label: options}
    for label, options in (("axes left out", (1, 2)), ("axes of size 1", (2, 3)))
    for name in ("updates", "mask", "input", "index")
)
_THEMES: tuple[Theme, ...] = (
    # What a narrow type cannot index, or count.
    {"rank": (1,), "index dtype": ("uint8", "int8"), "indices": ("descending",), "large indexed axis": (257,)},
    {"index dtype": ("int16", "uint16"), "large indexed axis": (65537,)},
    {"dtype": _NARROW, "indices": ("all the same",), "values": ("exact sums",), "large index count": (600, 256, 4200)},
    {"dtype": ("int32", "int64", "float64", "float16", "uint8"), "values": ("extremes", "fine", "tied")},
    {"dtype": ("bfloat16", "complex64", "int8"), "values": ("infinities", "zeros", "extremes", "fractions")},
    {"indices": ("all the same",), "values": None},
    {"dtype": ("bool", "int32", "float16", "complex64"), "indices": ("colliding",)},
    {"index dtype": ("int32", "int64"), "outlier": None},
    {"indices": ("colliding", "all the same"), "large index count": (2049, 65537)},
    {
        "dtype": _NARROW[2:],
        "rank": (2,),
        "indices": ("all the same",),
        "values": ("exact sums",),
        "large index count": (600,),
    },
    {"index dtype": ("uint8", "int8"), "large other axis": (129,)},
    {"axis": (1,), "diagonal": None},
    {"rank": (1,), "outlier": None},
    {"rank": (1,), "indices": None},
    {"layout": ("strided", "expanded"), "view axis": (1,)},
    # An axis of size 1 may have any stride.
    {"rank": (3,), "axis": (0,), "count": (1,), "layout": None},
    {"key": None, "negative step": ("yes",)},
    {"key": None, "outlier": ("negative", "just past the end")},
    # Work is split between threads by dividing by a size.
    {"flaw": (EMPTY_AXIS,), "large index count": (2049,)},
    {"empty": ("other axis",), "rank": (2,), "large index count": (2049,)},
    {"empty": None, "dtype": ("float16", "int32")},
    *_BROADCASTS,
    {"unmapped": None, "broadcast mask": ("yes",)},
    {"mapped axis": (1,)},
    {"parts": (1,), "key": None, "outlier": ("none", "negative", "just past the end")},
    *_CONTENDED,
    {"rank": (2,), "axis": (1,), "count": (1,), "indexed size": (1,), "layout": ("transposed", "strided")},
    # An axis that counts from the end moves when a call adds or merges axes.
    {"high rank": ("yes",), "axis": (1,), "negative axis": ("yes",)},
    {"high rank": ("yes",), "axis": (1,), "negative axis": ("yes",), "index rank": (2,)},
    {"high rank": ("yes",), "axis": (1,), "negative axis": ("yes",), "batched": ("yes",)},
    # Where the parts of a subscript stand apart, NumPy moves their axes to the front.
    {"rank": (3,), "parts": (3,), "key.0": None, "key.2": None},
    # Only what is spare on a later axis changes the strides.
    {"rank": (3,), "index smaller than input": ("yes",), "larger axes of x": (3,)},
    {"rank": (3,), "updates larger than index": ("yes",), "larger axes": (7,)},
)


def _shapes(key: str) -> Source:
    """The simplest class for every choice: 3 indices into 4 slots, and other sizes that depend only on the key."""

    def choose(label: str, count: int, usual: float | None) -> int:
        if label in ("count.0", "indexed size.0"):
            return min(2 if label == "count.0" else 3, count - 1)
        if topic(label) in ("rank", "size", "count", "indexed size", "examples", "parts"):
            return 1 + Random(key + label).randrange(min(count - 1, 2))
        return Random(key + label).randrange(count) if label == "axis" else 0

    return cache(choose)


def _build(space: Space, pins: Pins, source: Source) -> Structure:
    if any(isinstance(size, int) and size >= _VECTOR for size in pins.values()):
        return build(space, {"rank": 1 + ("large other axis" in pins), **pins})
    return build(space, pins, source)


def _alone(space: Space, pins: Pins, known: frozenset[str], source: Source) -> Iterator[Structure]:
    """`pins`, then each other option of each choice that they brought up, with what that brings up in turn."""
    yield (parent := _build(space, pins, source))
    seen = known | set(parent.choices)
    # The numbers that a class brings up, such as a rank or a set of axes, also get their highest value.
    numbers = {label: parent.options[label][-1] for label, value in parent.choices.items() if isinstance(value, int)}
    highest = {label: n for label, n in numbers.items() if label not in known and not is_class(label)}
    if pins and (highest or "high rank" in pins):
        yield _build(space, {"rank": MAX_RANK, **pins, **highest}, source)
    for label in [label for label in parent.choices if label not in known and is_class(label)]:
        for option in parent.options[label][1:]:
            if option != RESHAPED and (isinstance(option, str) or option in _SIZES):
                yield from _alone(space, {**pins, label: option}, seen, source)


def _together(space: Space, theme: Theme, pins: Pins, source: Source) -> Iterator[Structure]:
    structure = _build(space, pins, source)
    if not theme:
        yield structure
        return
    (wanted, options), *rest = theme.items()
    declared(wanted)
    if wanted == "axis" and wanted not in structure.choices:
        yield from _together(space, dict(rest), pins, source)
    for label in [label for label in structure.choices if wanted in (label, topic(label))][:2]:
        for option in structure.options[label][1:] if options is None else options:
            if option in structure.options[label]:
                yield from _together(space, dict(rest), {**pins, label: option}, source)


def _misshapen(space: Space, source: Source) -> Iterator[Structure]:
    """Each change to the first and last axis of each argument, on a few shapes."""
    for base in ({"rank": 2}, {"rank": 3, "axis": 1, "depth": 1}, {"rank": 1, "index rank": 3}):
        pins: Pins = {**base, "flaw": RESHAPED}
        options = build(space, pins, source).options
        for change, name, axis in product(
            options.get("change", ()), options.get("changed argument", ()), (MAX_RANK, 0)
        ):
            yield build(space, {**pins, "changed argument": name, "change": change, "changed axis": axis}, source)


def _in_turns(lists: Iterable[Iterable[Item]]) -> Iterator[Item]:
    return (item for row in zip_longest(*lists) for item in row if item is not None)


def _spread(structures: Iterable[Structure]) -> Iterator[Structure]:
    """One of each combination of topics, then a second of each: a short budget still sees them all."""
    groups: dict[frozenset[str], list[Structure]] = {}
    for structure in structures:
        groups.setdefault(structure.topics, []).append(structure)
    return _in_turns(groups.values())


@lru_cache(PLANS)
def _for_form(space: Space, key: str) -> list[list[Structure]]:
    """The boundary cases, in groups of one shape."""
    source = _shapes(key)
    alone = list(_alone(space, {}, frozenset({"form", "variant"}), source))
    base = alone[0]
    # Of the parts of a subscript, a tensor reaches the most code.
    start: Pins = {"key.0": "tensor"} if "tensor" in base.options.get("key.0", ()) else {}
    content = sorted((s for s in alone if s.topics <= _CONTENT), key=lambda s: "outlier" not in s.topics)
    first = [
        *(s for theme in _CONTENDED * space.threaded for s in _together(space, theme, start, source)),
        build(space, start, source),
        # Complex numbers have a convention of their own for derivatives.
        *([build(space, {**start, "dtype": "complex64", "indices": "colliding"}, source)] if space.smooth else []),
        *(s for theme in _BROADCASTS * space.mapped for s in _together(space, theme, {**start, "examples": 2}, source)),
        *(() if space.smooth or space.mapped else _together(space, _PARALLEL, start, source)),
        *_together(space, _BARE_KEY, start, source),
        *(s for s in alone if "rank-0 input" in s.topics),
        *(s for theme in _VALUES for s in _together(space, theme, start, source)),
    ]
    themed = (
        structure
        for number, theme in enumerate(_THEMES)
        for pins in ([start, {}] if start and "key" not in theme else [{}])
        for structure in _together(space, theme, pins, _shapes(f"{key}{number}"))
    )
    rest = _in_turns([_spread(alone), _spread(themed), _misshapen(space, source)])
    groups: dict[str, dict[str, Structure]] = {}
    ordered = [*first, *content, *rest, *_together(space, _COORDINATES, {}, source)]
    if space.mapped:
        # A rule for mapping works on shapes and axes, and leaves the values to the kernel.
        ordered.sort(key=lambda structure: not structure.topics <= _MAPPING)
    for structure in ordered:
        # Different changes often come to the same shapes.
        choices = repr([item for item in structure.unusual.items() if not item[0].startswith("change")])
        groups.setdefault(structure.signature, {}).setdefault(choices, structure)
    return [list(group.values()) for group in groups.values()]


def _is_fine(group: Sequence[Structure]) -> bool:
    return any((structure.dtype, structure.palette) == ("float64", "fine") for structure in group)


def boundary_structures(space: Space, key: str = "", stride: int = 1, alias: int = 0) -> Iterator[Structure]:
    """The boundary cases of every form and variant.

    The first form has every second turn. Each other one starts at another place, so that a short budget sees more.
    With a `stride`, the other forms and variants share the shapes out, and so does each `alias` after the first.
    """
    ways = [(form, variant) for form in space.forms for variant in form.variants]
    plans = []
    for number, (form, variant) in enumerate(ways):
        groups = _for_form(replace(space, forms=(form.model,)), key)
        # Every form begins with the plain case and what most often goes wrong with it.
        head = 2 + len(_CONTENDED) * space.threaded
        cut = head + (len(groups) - head) * space.forms.index(form) // len(space.forms)
        rest = groups[cut:] + groups[head:cut]
        offset = (alias + form.variants.index(variant)) % stride
        turned = groups[:head] + rest
        if stride > 1 and number + alias:
            # A way to pass values may round them, whatever it shares with the others.
            turned = [groups[0], *rest[offset::stride], *islice(filter(_is_fine, rest), 1)]
        plans.append([(form, variant, group) for group in turned])
    for form, variant, group in _in_turns([plans[0], _in_turns(plans[1:])]):
        yield from (structure.through(space, form, variant) for structure in group)
