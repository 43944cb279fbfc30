"""The operations, and what the oracle expects of a batch of calls to one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, Irregular
from scattercheck.oracles.batch import Batch, Name
from scattercheck.oracles.combination import Combination
from scattercheck.oracles.rules import Condition, Operation, Rules, Stance


@dataclass(frozen=True)
class Expectation:
    """With VALID or OPTIONAL there is a result. Otherwise `condition` says why there is none."""

    stance: Stance
    result: Combination | None = None
    condition: Condition | None = None
    detail: str = ""
    # Where there is no result, the lasting name of the rule that the call breaks.
    rule: str = ""
    # The conditions that the call meets, up to one that it breaks.
    met: tuple[Condition, ...] = ()
    may_be_view: bool = False
    # Where there is no result: whether the arguments leave room for an empty one.
    may_be_empty: bool = False


@cache
def _address_map(operation: Operation) -> Callable[[Arguments], AddressMap]:
    address: Callable[[Arguments], AddressMap] = import_module(f"scattercheck.oracles.{operation}").address
    return address


def expect(operation: Operation, rules: Rules, batch: Batch, times: int = 1) -> Expectation:
    """What must come of making each call `times` times over on the same tensor.

    Raises Uneven if the fills differ in validity or in the shape of their result.
    """
    args = Arguments(batch, rules)
    try:
        found = _address_map(operation)(args)
        if times > 1 and found.target is not None and found.source is not None:
            found = AddressMap(found.base, np.tile(found.target, times), np.tile(found.source, times))
        result = Combination(args, found)
    except Irregular as irregular:
        stance, condition, met = irregular.stance, irregular.condition, tuple(args.met)
        return Expectation(stance, None, condition, irregular.detail, irregular.rule, met, False, _may_be_empty(batch))
    view = rules.view or (operation is Operation.SUBSCRIPT_READ and _is_basic_key(batch))
    if args.optional:
        return Expectation(Stance.OPTIONAL, result, args.optional[0], args.optional[0].value, "", tuple(args.met), view)
    return Expectation(Stance.VALID, result, met=tuple(args.met), may_be_view=view)


def _is_basic_key(batch: Batch) -> bool:
    """Without lists, booleans, masks and index tensors. A tensor of rank 0 may be taken for an integer."""
    return not any(
        isinstance(part, list | bool) or (isinstance(part, Name) and batch.arrays[part.name].ndim > 1)
        for part in batch.constants.get("key") or batch.constants["indices"]
    )


def _may_be_empty(batch: Batch) -> bool:
    """Whether something in the arguments selects nothing, or holds nothing."""
    arrays, constants = batch.arrays, batch.constants
    selections = [array for name, array in arrays.items() if name.startswith("mask")]
    if "part" in constants:
        selections.append(arrays["index"] == constants["part"])
    return (
        any(not array.size for array in arrays.values())
        or any(not fill.any() for array in selections for fill in array)
        or 0 in constants.get("shape", ())
        or 0 in constants.get("window", ())
        or constants.get("count", 1) <= 0
        or any(part == [] or part is False for part in constants.get("key", ()))
    )
