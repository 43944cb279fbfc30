"""Collects the contracts of a package, which has one module for each operation."""

from importlib import import_module
from pkgutil import iter_modules

from scattercheck.contracts.contract import Contract


def contracts_in(package: str) -> tuple[Contract, ...]:
    """Every CONTRACTS list in the package's modules."""
    modules = (import_module(f"{package}.{module.name}") for module in iter_modules(import_module(package).__path__))
    return tuple(contract for module in modules for contract in getattr(module, "CONTRACTS", ()))
