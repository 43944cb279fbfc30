"""Boundary cases: every class of input on its own, then the classes that are known to interact.

They are found by walking the choices that a strategy makes, so a new choice is covered without further work. Those that
reuse one shape come first, since a compiled mode pays for each new one.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product, zip_longest
from random import Random

from scattercheck.strategies.draw import Source, Value, topic
from scattercheck.strategies.sketch import LARGE, MAX_RANK, RESHAPED
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build, is_class

Pins = Mapping[str, Value]
# Each topic with the options to try, or None for all. Later topics may be choices that earlier ones bring up.
Theme = Mapping[str, Sequence[Value] | None]

_SIZES = ("rank", "size", "count", "indexed size", "examples", "parts")
_CONTENT = ("outlier", "indices", "mask", "values", "key")
_LATE = ("dtype", "index dtype", "layout", "large index count", "large indexed axis", "large other axis")
_NARROW = ("uint8", "int8", "bfloat16", "float16")

_THEMES: tuple[Theme, ...] = (
    {"dtype": ("float64", "int32", "int64", "float16", "uint8"), "values": ("fine", "extremes", "tied")},
    {"dtype": ("bfloat16", "complex64", "int8"), "values": ("infinities", "zeros", "extremes", "fractions")},
    {"indices": ("colliding", "all the same"), "values": None},
    {"index dtype": ("int32", "int64"), "outlier": None},
    # What a narrow type cannot count, or index.
    {"dtype": _NARROW, "indices": ("all the same",), "values": ("exact sums",), "large index count": (256, 600, 4200)},
    {"index dtype": ("uint8", "int8", "int16", "uint16"), "large indexed axis": (257, 65537)},
    {"indices": ("colliding", "all the same"), "large index count": (2049, 65537)},
    {"key": None, "negative step": ("yes",)},
    {"key": None, "outlier": ("negative", "just past the end")},
    {"empty": None, "dtype": ("float16", "int32")},
    *(
        {f"broadcast {name}": ("yes",), "axes left out": left, "axes of size 1": ones}
        for name in ("updates", "mask", "input", "index")
        for left, ones in (((0,), (2, 3)), ((1, 2), (0,)))
    ),
    {"unmapped": None, "broadcast mask": ("yes",)},
)
# The threshold of every parallel kernel is below this, and a check that fails in a worker thread may not reach Python.
_PARALLEL: Theme = {"large index count": LARGE[-1:], "outlier": ("none", "negative", "just past the end")}


def _shapes(key: str) -> Source:
    """The simplest class for every choice, and sizes that depend only on the key."""

    def choose(label: str, count: int, usual: float | None) -> int:
        if topic(label) in _SIZES:
            return 1 + Random(key + label).randrange(min(count - 1, 2))
        return Random(key + label).randrange(count) if label == "axis" else 0

    return choose


def _alone(space: Space, pins: Pins, known: frozenset[str], source: Source) -> Iterator[Structure]:
    """Each other option of each choice that `pins` brought up, with what that brings up in turn."""
    parent = build(space, pins, source)
    seen = known | set(parent.choices)
    fresh = [label for label, value in parent.choices.items() if label not in known and is_class(label, value)]
    for label in fresh:
        for option in parent.options[label][1:]:
            chosen = {**pins, label: option}
            yield build(space, chosen, source)
            yield from _alone(space, chosen, seen, source)


def _misshapen(space: Space, source: Source) -> Iterator[Structure]:
    """Each change to each axis of each argument, on two shapes."""
    for base in ({"rank": 2}, {"rank": 3, "axis": 1, "index rank": 3, "depth": 1}):
        pins: Pins = {**base, "flaw": RESHAPED}
        options = build(space, pins, source).options
        for argument, change in product(options.get("changed argument", ()), options.get("change", ())):
            for axis in (0, MAX_RANK):
                yield build(
                    space, {**pins, "changed argument": argument, "change": change, "changed axis": axis}, source
                )


def _together(space: Space, theme: Theme, pins: Pins, source: Source) -> Iterator[Structure]:
    structure = build(space, pins, source)
    if not theme:
        yield structure
        return
    (wanted, options), *rest = theme.items()
    if wanted == "axes left out" and not any(topic(label) == wanted for label in structure.choices):
        yield from _together(space, dict(rest), pins, source)
    for label in [label for label in structure.choices if topic(label) == wanted][:2]:
        for option in structure.options[label][1:] if options is None else options:
            if option in structure.options[label]:
                yield from _together(space, dict(rest), {**pins, label: option}, source)


def _stage(structure: Structure) -> int:
    topics = {topic(label) for label, value in structure.unusual.items() if is_class(label, value)}
    return 0 if topics <= set(_CONTENT) else 2 if topics & set(_LATE) else 1


def _for_form(space: Space, key: str) -> list[dict[str, Value]]:
    source = _shapes(key)
    alone = [build(space, {}, source), *_alone(space, {}, frozenset({"form", "variant"}), source)]
    content, shapes, late = ([structure for structure in alone if _stage(structure) == stage] for stage in range(3))
    keyed = [{"key.0": kind} for kind in alone[0].options.get("key.0", ()) if kind == "tensor"]
    parallel = [s for pins in keyed or [{}] for s in _together(space, _PARALLEL, pins, source)]
    themed = [s for number, theme in enumerate(_THEMES) for s in _together(space, theme, {}, _shapes(f"{key}{number}"))]
    # Complex numbers have a convention of their own for derivatives.
    conjugated = [build(space, {"dtype": "complex64"}, source)] if space.smooth else []
    rest = _spread([*late, *themed]), list(_misshapen(space, source))
    mixed = [structure for row in zip_longest(*rest) for structure in row if structure is not None]
    ordered = [*content[:1], *conjugated, *content, *parallel, *_spread(shapes), *mixed]
    return list({_outline(structure): structure.unusual for structure in ordered}.values())


def _outline(structure: Structure) -> str:
    """Different changes often come to the same shapes."""
    choices = [item for item in structure.unusual.items() if not item[0].startswith("change")]
    return repr((choices, [slot.shape for slot in structure.slots.values()]))


def _spread(structures: Sequence[Structure]) -> list[Structure]:
    """One of each combination of topics, then a second of each: a short budget still sees them all."""
    groups: dict[frozenset[str], list[Structure]] = {}
    for structure in structures:
        topics = frozenset(topic(label) for label, value in structure.unusual.items() if is_class(label, value))
        groups.setdefault(topics, []).append(structure)
    return [structure for row in zip_longest(*groups.values()) for structure in row if structure is not None]


_plans: dict[object, list[dict[str, Value]]] = {}


def boundary_structures(space: Space, key: str = "") -> Iterator[Structure]:
    """The boundary cases of every form and variant, taking turns."""
    plans = []
    for form in space.forms:
        alike = (key, form.kind, replace(space, forms=()))
        if alike not in _plans:
            _plans[alike] = _for_form(replace(space, forms=(form,)), key)
        for variant in form.variants:
            plans.append([{**pins, "form": form.name, "variant": variant} for pins in _plans[alike]])
    for row in zip_longest(*plans):
        yield from (build(space, pins) for pins in row if pins is not None)
