"""The operations, and what the oracle expects of a batch of calls to one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np

from scattercheck.oracles.arguments import AddressMap, Arguments, Irregular
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.combination import Combination
from scattercheck.oracles.rules import Condition, Operation, Rules, Stance


@dataclass(frozen=True)
class Expectation:
    """With VALID or OPTIONAL there is a result. Otherwise `condition` says why there is none."""

    stance: Stance
    result: Combination | None = None
    condition: Condition | None = None
    detail: str = ""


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
        return Expectation(irregular.stance, None, irregular.condition, irregular.detail)
    if args.optional:
        return Expectation(Stance.OPTIONAL, result, args.optional[0], args.optional[0].value)
    return Expectation(Stance.VALID, result)
