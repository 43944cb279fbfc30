"""Conformance suite for scatter, gather, index, mask and segment operators."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scattercheck.api import check as check
    from scattercheck.contracts.contract import Contract as Contract
    from scattercheck.errors import UsageError as UsageError
    from scattercheck.oracles.rules import Condition as Condition
    from scattercheck.oracles.rules import Index as Index
    from scattercheck.oracles.rules import Operation as Operation
    from scattercheck.oracles.rules import Reducer as Reducer
    from scattercheck.oracles.rules import Rules as Rules
    from scattercheck.oracles.rules import Vacant as Vacant
    from scattercheck.oracles.rules import Winner as Winner
    from scattercheck.runners.runner import Device as Device
    from scattercheck.runners.runner import Runner as Runner

# Loaded on first use: every command imports this file, and the engine is slow to import.
_HOMES = {
    "check": "api",
    "Contract": "contracts.contract",
    "UsageError": "errors",
    **dict.fromkeys(("Condition", "Index", "Operation", "Reducer", "Rules", "Vacant", "Winner"), "oracles.rules"),
    **dict.fromkeys(("Device", "Runner"), "runners.runner"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"scattercheck.{_HOMES[name]}"), name)
