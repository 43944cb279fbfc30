"""What it takes to turn the arguments of one call into those of another."""

from collections.abc import Mapping
from dataclasses import dataclass

from scattercheck.contracts.contract import ARGUMENT, Contract
from scattercheck.contracts.meaning import core, counts_old_value
from scattercheck.oracles.rules import Operation, Reducer

# An argument that a call lacks has this value.
_IMPLIED = {"axis": "0", "offset": "0", "axis2": "1", "alpha": "1", "step": "1"}
# For an argument of the original that the other call lacks: the argument that it becomes, if any, and how.
_CONVERSIONS = {
    "value": ("updates", "Make `updates` a tensor of the selection's shape, filled with `value`."),
    "position": ("index", "Make `index` a tensor that holds `position`."),
    "lengths": ("index", "Make `index` a vector in which each segment's number stands `lengths[number]` times."),
    "offsets": ("index", "Make `index` a vector in which each segment's number stands from its offset to the next."),
    "key": ("indices", "Make `indices` a tuple of index tensors that selects what `key` does."),
    "shape": ("x", "Make `x` zeros of `shape`."),
    "axis": ("", "It works along axis 0 only: move `axis` to the front first, and back afterwards."),
    "alpha": ("", "Multiply the updates by `alpha` first."),
    "rows": ("", "Gather the `rows` of `x` first."),
    "batch_dims": ("", "It has no batch axes: call it once for each entry of the first `batch_dims` axes."),
    "count": ("", "The result ends at the largest id: pad it to `count` segments."),
    "fill": ("", "Put `fill` where the index is out of range afterwards."),
    "wrap": ("", "It does not wrap the diagonal of a tall matrix."),
}
_RESIZE = ("", "Cut or pad the result to `count` entries afterwards.")
# Where an argument has another meaning in one operation.
_OWN_CONVERSIONS = {
    Operation.NONZERO: {"count": _RESIZE, "padding": ("", "Pad with `padding`.")},
    Operation.BOOLEAN_MASK: {"count": _RESIZE, "fill": ("", "Pad with `fill`.")},
    Operation.GATHER_SLICES: {
        "padding": ("", "Stop the gradient of row `padding` of `x` first."),
        "max_norm": ("", "Scale each row down to a norm of at most `max_norm` afterwards."),
    },
    Operation.EMBEDDING_BAG: {
        "offsets": ("starts", "Make `starts` the offsets without the last."),
        "padding": ("", "Take each index that is `padding` out of its bag first."),
        "x_weights": ("", "Multiply each row by its weight before it is added."),
    },
}
# For an argument that only the other call has.
_SUPPLIED = {
    "count": "Make `count` the number of segments.",
    "starts": "Flatten `index`, and make `starts` the position at which each of its rows began.",
    "axis2": "This holds for matrices only.",
}


@dataclass(frozen=True)
class Adaptation:
    """A call in terms of the original's arguments, and what the reader must do to them first."""

    call: str
    steps: tuple[str, ...]


def adapt(original: Contract, other: Contract) -> Adaptation | None:
    """None if `other` cannot stand in for `original`."""
    mine, theirs = original.rules, other.rules
    if core(original) != core(other) or theirs.flat > mine.flat or theirs.batch_dims not in (0, mine.batch_dims):
        return None
    steps = _old_value_steps(original, other)
    if steps is None:
        return None
    if mine.flat > theirs.flat:
        steps.append("Flatten the arguments first.")
    if mine.batch_dims != theirs.batch_dims:
        steps.append("Call it once for each entry of the batch axes, with the rest of each argument.")
    spare, needed = set(original.takes - other.takes - {"out"}), set(other.takes - original.takes)
    bound = {name: _IMPLIED[name] for name in needed & _IMPLIED.keys()}
    if original.operation is Operation.STRIDED_SCATTER and "position" in needed:
        bound["position"] = "0"
    if "batch_dims" in needed:
        bound["batch_dims"] = "0"
    elif "batch_dims" in other.takes and "axis" in bound:
        bound["axis"] = "batch_dims"
    if "key" in needed and "indices" in spare:
        bound["key"] = "indices"
        spare.remove("indices")
    conversions = _CONVERSIONS | _OWN_CONVERSIONS.get(original.operation, {})
    if not spare <= conversions.keys():
        return None
    for name in sorted(spare):
        made, step = conversions[name]
        if made and made not in needed:
            return None
        needed.discard(made)
        steps.append(step)
    if not needed <= bound.keys() | _SUPPLIED.keys():
        return None
    steps += [_SUPPLIED[name] for name in sorted(needed & _SUPPLIED.keys())]
    return Adaptation(_bind(other.call, bound), tuple(steps))


def _old_value_steps(original: Contract, other: Contract) -> list[str] | None:
    if counts_old_value(original) == counts_old_value(other):
        return []
    if counts_old_value(original) or original.rules.reducer is Reducer.MEAN:
        return None
    return ["The old value takes part: first overwrite the addressed elements with the reducer's identity."]


def _bind(call: str, values: Mapping[str, str]) -> str:
    return ARGUMENT.sub(lambda match: values.get(match[0], match[0]), call)
