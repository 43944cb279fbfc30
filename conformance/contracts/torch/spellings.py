"""PyTorch has most operators as a function, a method and an in-place method, and describes them on one page."""

from dataclasses import replace

from scattercheck.contracts.contract import Contract
from scattercheck.oracles.rules import Rules

DOCUMENTATION = "https://docs.pytorch.org/docs/stable"
# These have no page of their own. This one says that indexing follows NumPy.
SUBSCRIPTS = ("torch.Tensor.__getitem__", "torch.Tensor.__setitem__")


def page(api: str) -> str:
    return f"{DOCUMENTATION}/tensor_view.html" if api in SUBSCRIPTS else f"{DOCUMENTATION}/generated/{api}.html"


def _method(function: Contract, suffix: str) -> Contract:
    name = function.api.removeprefix("torch.")
    arguments = function.call.removeprefix(f"{function.api}(x, ")
    return replace(function, api=f"torch.Tensor.{name}{suffix}", call=f"x.{name}{suffix}({arguments}")


def with_method(function: Contract) -> list[Contract]:
    """torch.f(x, ...) and x.f(...), which the function's page describes."""
    return [function, replace(_method(function, ""), source=page(function.api))]


def with_methods(function: Contract, in_place: Rules | None = None) -> list[Contract]:
    """torch.f(x, ...), x.f(...) and x.f_(...), which the page of x.f_ describes. That one may have other rules."""
    writing = replace(_method(function, "_"), writes="x", rules=in_place or function.rules)
    function = replace(function, source=page(writing.api))
    return [function, _method(function, ""), writing]


def into_out(function: Contract) -> Contract:
    form = f"{function.form}, out" if function.form else "out"
    return replace(function, call=f"{function.call.removesuffix(')')}, out=out)", form=form, writes="out")
