"""What a trigger can say about a call, and whether a call lies inside one."""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import prod

import numpy as np

from scattercheck.engine.execute.trial import Trial
from scattercheck.oracles.arguments import NOWHERE
from scattercheck.oracles.dtypes import Array
from scattercheck.oracles.judge import DATA
from scattercheck.oracles.rules import Condition
from scattercheck.reports.witness import Trigger
from scattercheck.strategies.draw import Value
from scattercheck.strategies.indices import HIGH_OUTLIERS
from scattercheck.strategies.labels import TOPICS, Role, declared, is_class, topic
from scattercheck.strategies.shrink import WAYS_TO_CALL, Pins
from scattercheck.strategies.sketch import EMPTY_AXIS
from scattercheck.strategies.structure import Structure

# Measured on the call: how many indices or mask elements it has, and the elements of its largest tensor of data.
# They stand in for all small sizes. A fault's least sizes differ from shape to shape, so a trigger says only "several".
ADDRESSES, ELEMENTS = "addresses", "elements"
SEVERAL = 2
# The topics that only a look at the arrays can imply, which is dear for large ones.
_OF_CONTENTS = frozenset({"outlier", "indices", "values", "mask", *(condition.value for condition in Condition)})


class Features:
    """Of one call of a trial: the choices that drew it, and the classes of input that it belongs to besides."""

    def __init__(self, trial: Trial, call: int = 0) -> None:
        self._trial = trial
        self._structure = structure = trial.structure
        self._fills = slice(call * structure.examples, (call + 1) * structure.examples)

    def inside(self, trigger: Trigger) -> bool:
        return all(self._has(label, wanted) for label, wanted in trigger.items())

    def _has(self, label: str, wanted: tuple[str, ...] | int) -> bool:
        def fits(value: Value) -> bool:
            return isinstance(value, int) and value >= wanted if isinstance(wanted, int) else value in wanted

        if label in (ADDRESSES, ELEMENTS):
            return fits(self._sizes[label])
        name = label.partition(".")[0]
        if name not in TOPICS:
            return False

        def among(choices: Iterable[tuple[str, Value]]) -> bool:
            exact = TOPICS[name].per_argument
            return any((other == label if exact else topic(other) == name) and fits(v) for other, v in choices)

        implied = self.implied if name in _OF_CONTENTS else self._given
        return among(self._structure.choices.items()) or among(item for pins in implied for item in pins.items())

    @cached_property
    def _sizes(self) -> dict[str, int]:
        sizes = {name: prod(slot.shape) for name, slot in self._structure.slots.items()}
        listed = sum(len(part) for part in self._structure.constants.get("key", ()) if isinstance(part, list))
        result = self._trial.demands.expectation.result
        data = [size for name, size in sizes.items() if name.startswith(DATA)]
        return {
            ADDRESSES: listed + sum(size for name, size in sizes.items() if not name.startswith(DATA)),
            ELEMENTS: max(*data, prod(result.shape) if result else 0),
        }

    @property
    def _given(self) -> list[Pins]:
        """A published example has a dtype and views without having chosen them. Any view may have an offset too."""
        structure, views = self._structure, self._structure.layouts
        given = {"dtype": structure.dtype} | {f"layout.{name}": view.name for name, view in views.items()}
        found: list[Pins] = [{label: value} for label, value in given.items() if label not in structure.choices]
        return found + [{f"layout.{name}": "offset"} for name, view in views.items() if view.shifted]

    @cached_property
    def implied(self) -> list[Pins]:
        """An expanded index has duplicates and a boolean tensor has zeros, though neither was drawn for them."""
        structure, expectation, found = self._structure, self._trial.demands.expectation, self._given
        if (result := expectation.result) is None:
            # An axis that was made shorter, or a coordinate that a view repeats, may leave an index past the end.
            is_drawn = "outlier" in structure.topics or structure.chosen("flaw") == EMPTY_AXIS
            is_short = expectation.condition is Condition.BAD_INDEX and not is_drawn
            return found + [{"outlier.index": HIGH_OUTLIERS[0]}] * is_short
        fills = self._fills
        size = prod(result.shape)
        start, stop = fills.start * size, fills.stop * size
        moved = (
            result.target[(result.target >= start) & (result.target < stop)]
            if result.target.size
            else result.base[start:stop]
        )
        arrays = self._trial.batch.arrays
        data = np.concatenate([array[fills].ravel() for name, array in arrays.items() if name.startswith(DATA)])
        found += [{"indices": "colliding"}] if _repeats(moved[moved != NOWHERE]) else []
        found += [{"values": "zeros"}] if not data.all() or self._structure.constants.get("value") == 0 else []
        found += [{"values": "tied"}] if _repeats(data) else []
        masks = [array[fills] for name, array in arrays.items() if name.startswith("mask")]
        found += [{"mask": "all false"}] if any(not mask.any() for mask in masks) else []
        return found + [{condition.value: "yes"} for condition in dict.fromkeys(expectation.met)]

    def trigger(
        self, options: Callable[[str], tuple[str, ...]], only_ways_to_call: bool
    ) -> dict[str, tuple[str, ...] | int]:
        """All that sets the call apart from the simplest one. `options` gives those of a choice that fail."""
        structure = self._structure
        labels = [label for label in WAYS_TO_CALL if len(structure.options[label]) > 1]
        if only_ways_to_call:
            return {label: options(label) for label in labels}
        labels += [
            label for label in structure.unusual if label not in labels and declared(label).role is not Role.DETAIL
        ]
        values = {label: structure.choices[label] for label in labels}
        found = {label: value if isinstance(value, int) else options(label) for label, value in values.items()}
        return found | {label: SEVERAL for label, size in self._sizes.items() if size >= SEVERAL}


def _repeats(values: Array) -> bool:
    return np.unique(values.astype(np.float32) if values.dtype.kind == "V" else values).size < values.size


def overlap(one: Trigger, other: Trigger) -> bool:
    """Whether they have the same topics among their classes of input, and share an option in each."""
    mine, theirs = _classes(one), _classes(other)
    return mine.keys() == theirs.keys() and all(mine[name] & theirs[name] for name in mine)


def _classes(trigger: Trigger) -> dict[str, set[str]]:
    return {
        topic(label): set(wanted) if isinstance(wanted, tuple) else {"large"}
        for label, wanted in trigger.items()
        if label not in (ADDRESSES, ELEMENTS) and is_class(label)
    }


def outside(structure: Structure, triggers: Iterable[Trigger]) -> Pins:
    """The choices of a structure, less those that the triggers ask for."""
    asked = {label.partition(".")[0] for trigger in triggers for label in trigger} - set(WAYS_TO_CALL)
    asked |= {f"high {name}" for name in asked}
    roles = (Role.DETAIL, Role.LARGE) if asked & {ADDRESSES, ELEMENTS} else ()
    return {
        label: value
        for label, value in structure.unusual.items()
        if topic(label) not in asked and declared(label).role not in roles
    }
