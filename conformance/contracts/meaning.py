"""When two calls compute the same thing."""

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Operation, Reducer


def core(contract: Contract) -> tuple[Operation, Reducer, bool]:
    """What no change of arguments can make up for."""
    return contract.operation, contract.rules.reducer, contract.rules.buffered


def counts_old_value(contract: Contract) -> bool:
    # A segment has no old value, and an assignment overwrites it.
    moot = contract.operation is Operation.SEGMENT or contract.rules.reducer is Reducer.ASSIGN
    return contract.rules.include_self and not moot


def meaning(contract: Contract) -> tuple[object, ...]:
    rules = contract.rules
    return (
        *core(contract),
        contract.takes - {"out"},
        counts_old_value(contract),
        rules.flat,
        rules.batch_dims,
        rules.by_frequency,
    )


def same_meaning(one: Contract, other: Contract) -> bool:
    """Whether a case that was drawn for one can be run through the other as it is."""
    return meaning(one) == meaning(other)
