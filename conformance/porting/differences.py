"""Where a ported call parts from the original, worked out from the rules of both."""

from collections.abc import Iterator
from typing import NamedTuple

from scattercheck.contracts.contract import Contract, Holder
from scattercheck.oracles.rules import Condition, Index, Reducer, Rules, Stance, Vacant, Winner
from scattercheck.porting.observed import in_practice

# How much a difference counts against a route: it changes or refuses a valid call, or it is only worth knowing.
SERIOUS = 10
MINOR = 1

_INDEXES = frozenset({"index", "position", "key", "indices"})
_INDEX_FATES = {
    Index.RAISES: "is an error",
    Index.WRAPS: "wraps around",
    Index.CLAMPS: "is clamped",
    Index.DROPS: "is dropped",
    Index.NOT_STATED: "is left open",
    Index.UNDEFINED: "is undefined",
}
_MEANINGFUL = (Index.WRAPS, Index.CLAMPS, Index.DROPS)
# The first is a special case of the second.
_COVERED_BY = {
    Condition.SCALAR_UPDATES: Condition.BROADCAST_UPDATES,
    Condition.RESHAPED_UPDATES: Condition.CYCLED_UPDATES,
}
# Arguments without which a condition cannot arise.
_NEEDS = {
    Condition.NEGATIVE_AXIS: "axis",
    **{condition: "updates" for condition in Condition if condition.name.endswith("_UPDATES")},
}
_LOSSES = {
    Stance.INVALID: ("refused", SERIOUS),
    Stance.UNDEFINED: ("undefined", SERIOUS),
    Stance.NOT_STATED: ("left open", SERIOUS),
    Stance.OPTIONAL: ("not documented", MINOR),
}


class Difference(NamedTuple):
    text: str
    weight: int


def differences(original: Contract, other: Contract) -> list[Difference]:
    """The worst first. What only the other call accepts is left out, as no working program meets it."""
    mine, theirs = in_practice(original), in_practice(other)
    found = [
        *_effects(original, other),
        *_conditions(original, other, mine, theirs),
        *(_indices(mine, theirs) if original.takes & _INDEXES else ()),
        *_domains(original, other),
    ]
    return sorted(found, key=lambda difference: -difference.weight)


def _effects(original: Contract, other: Contract) -> Iterator[Difference]:
    if other.writes == "x" and original.writes != "x":
        yield Difference("It updates `x` in place, while the original leaves it alone: pass a copy.", SERIOUS)
    elif original.writes == "x" and other.writes != "x":
        yield Difference("It returns a new tensor, while the original updates `x`: assign the result.", 2 * MINOR)
    if original.rules.by_frequency != other.rules.by_frequency:
        which = "the original" if original.rules.by_frequency else "this call"
        yield Difference(f"Only {which} divides the gradient of a row by how often it is named.", SERIOUS)
    if other.holder is not Holder.TENSOR:
        yield Difference("`x` must be a variable (tf.Variable, mindspore.Parameter).", MINOR * (not original.writes))


def _conditions(original: Contract, other: Contract, mine: Rules, theirs: Rules) -> Iterator[Difference]:
    lost: dict[tuple[str, int], list[str]] = {}
    for condition in Condition:
        if mine.stance(condition) is not Stance.VALID:
            continue
        arises = condition not in _NEEDS or _NEEDS[condition] in original.takes & other.takes
        if condition is Condition.INTEGER_DIVISION:
            arises = mine.reducer in (Reducer.DIV, Reducer.MEAN)
        stances = (theirs.stance(condition), theirs.stance(_COVERED_BY.get(condition, condition)))
        if arises and Stance.VALID not in stances:
            lost.setdefault(_LOSSES[stances[0]], []).append(condition.value)
    for (fate, weight), names in lost.items():
        yield Difference(f"Valid in the original, but {fate} here: {', '.join(names)}.", weight * len(names))


def _indices(mine: Rules, theirs: Rules) -> Iterator[Difference]:
    for what, before, after in (
        ("A negative index", mine.negative, theirs.negative),
        ("An index out of range", mine.out_of_range, theirs.out_of_range),
    ):
        if before is not after and before not in (Index.NOT_STATED, Index.UNDEFINED):
            text = f"{what} {_INDEX_FATES[before]} in the original, and {_INDEX_FATES[after]} here."
            yield Difference(text, SERIOUS if before in _MEANINGFUL else MINOR)
    if mine.winner not in (Winner.ANY, theirs.winner):
        text = f"Of several writes to one element, the original keeps the {mine.winner.value}. Here any may stay."
        yield Difference(text, SERIOUS)
    if mine.propagates_nan > theirs.propagates_nan:
        yield Difference("NaN propagates in the original. Here that is not stated.", MINOR)
    if mine.vacant not in (Vacant.NOT_STATED, theirs.vacant):
        text = f"An element that gets no value is {mine.vacant.value} in the original, and {theirs.vacant.value} here."
        yield Difference(text, SERIOUS)


def _ranks(ranks: range) -> str:
    if len(ranks) == 1:
        return str(ranks[0])
    return f"{ranks[0]} or more" if len(ranks) > 8 else f"{ranks[0]} to {ranks[-1]}"


def _domains(original: Contract, other: Contract) -> Iterator[Difference]:
    mine, theirs = original.rules, other.rules
    narrower: dict[str, list[str]] = {}
    weight = MINOR
    for name, before, after in (
        ("x", mine.rank, theirs.rank),
        ("mask" if "mask" in other.takes else "index", mine.index_rank, theirs.index_rank),
        ("updates", mine.updates_rank, theirs.updates_rank),
    ):
        if name in original.takes & other.takes and (before[0] < after[0] or before[-1] > after[-1]):
            narrower.setdefault(_ranks(after), []).append(f"`{name}`")
            # The rank of an index is easily changed, and that of x is not.
            weight += SERIOUS * (before[-1] > after[-1]) * (2 if name == "x" else 1)
    if narrower:
        limits = (f"{', '.join(names)} must have rank {ranks}" for ranks, names in narrower.items())
        yield Difference(f"{'; '.join(limits)}.", weight)
    parts = [part.value for part in mine.key_parts if part not in theirs.key_parts]
    if parts and original.takes & {"key", "indices"}:
        yield Difference(f"The subscript cannot hold: {', '.join(parts)}.", SERIOUS * len(parts))
    if other.takes & (_INDEXES - {"position"}) and not set(mine.index_dtypes) <= set(theirs.index_dtypes):
        yield Difference(f"The documented index dtypes are only {', '.join(theirs.index_dtypes)}.", MINOR)
    if other.dtypes and (missing := [dtype for dtype in original.dtypes if dtype not in other.dtypes]):
        yield Difference(f"Dtypes that only the original documents: {', '.join(missing)}.", MINOR)
    elif other.dtypes and not original.dtypes:
        yield Difference(f"The documented dtypes are {', '.join(other.dtypes)}.", MINOR)
