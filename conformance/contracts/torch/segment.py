"""Segment reductions."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Condition, Operation, Reducer, Rules, Vacant

LENGTHS = Rules(include_self=False, index_dtypes=("int64",))
# Nothing says that offsets must start at 0 and cover the axis.
BOUNDS = {"lengths": LENGTHS, "offsets": LENGTHS.not_stated(Condition.BAD_LENGTHS)}
REDUCERS = {"sum": Reducer.ADD, "mean": Reducer.MEAN, "max": Reducer.MAX, "min": Reducer.MIN, "prod": Reducer.MUL}
# `initial` takes part in every segment. An identity changes only the empty ones.
IDENTITIES = {
    "sum": ("0", Vacant.ZERO),
    "max": ("-torch.inf", Vacant.MINUS_INFINITY),
    "min": ("torch.inf", Vacant.INFINITY),
    "prod": ("1", Vacant.ONE),
}


def _segment_reduce(name: str, options: str, rules: Rules, form: str) -> Contract:
    call = f'torch.segment_reduce(x, "{name}", {options}, axis=axis)'
    return Contract("torch.segment_reduce", Operation.SEGMENT, call, rules.but(reducer=REDUCERS[name]), form)


_SUM = _segment_reduce("sum", "lengths=lengths", LENGTHS, "sum, unsafe")

CONTRACTS = [
    *(
        _segment_reduce(name, f"{bounds}={bounds}", rules, f"{name}, {bounds}")
        for name in REDUCERS
        for bounds, rules in BOUNDS.items()
    ),
    *(
        _segment_reduce(name, f"lengths=lengths, initial={initial}", LENGTHS.but(vacant=vacant), f"{name}, initial")
        for name, (initial, vacant) in IDENTITIES.items()
    ),
    # Nothing says whether it counts as a term of a mean.
    *(
        _segment_reduce(
            name, "lengths=lengths, initial=initial", LENGTHS.but(include_self=True), f"{name}, any initial"
        )
        for name in IDENTITIES
    ),
    # `unsafe` leaves the checks to the caller, who makes them here by a first call without it.
    replace(_SUM, call=f"{_SUM.call}\n{_SUM.call.removesuffix(')')}, unsafe=True)"),
]
