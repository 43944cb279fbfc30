"""What a runner says about other ways to pass an argument."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from scattercheck.contracts import syntax
from scattercheck.contracts.contract import Contract, Holder
from scattercheck.strategies.space import Style, Styles

INTEGERS = ("axis", "axis2", "position", "batch_dims", "count", "start", "stop", "step", "offset")
ADDRESSES = ("index", "mask", "rows", "lengths", "offsets")
_CONTAINERS = (Style.COO, Style.CSR, Style.RAGGED)


@dataclass(frozen=True)
class Offer:
    """Styles that are worth trying for some arguments."""

    arguments: tuple[str, ...]
    styles: tuple[Style, ...]
    # A pattern that the contract's call must contain.
    calls: str = ""
    # The documentation allows it, so a refusal is a fault. Otherwise the call may raise.
    documented: bool = False
    # If there are any, it is tried only with tensors of these dtypes, or only in these modes.
    dtypes: tuple[str, ...] = ()
    modes: tuple[str, ...] = ()

    def covers(self, contract: Contract, argument: str) -> bool:
        return argument in self.arguments and re.search(self.calls, contract.call) is not None


@dataclass(frozen=True, kw_only=True)
class Passing:
    """As it stands, every argument is passed only as the contract spells it."""

    offers: tuple[Offer, ...] = ()
    # The dtype of a tensor that stands for an integer.
    integer: str = "int64"
    # Templates: a sparse or ragged tensor from a dense one, and a dense one from a result of either kind.
    containers: Mapping[Style, str] = field(default_factory=dict)
    dense: str = "{}"
    # Source that `dense` needs.
    helper: str = ""
    # By a pattern for the end of an API's name: the keyword of each argument, as in "x=input axis=dim index".
    # An API's whole name and a form, before that, stand for one form.
    keywords: Mapping[str, str] = field(default_factory=dict)
    # Template for a view of the elements of {} from {start} on, with {shape}. Without it, no views overlap.
    tail: str = ""
    # In its place under vmap, if that needs another. It may also use {size}, the number of those elements.
    mapped_tail: str = ""
    # The documentation says that an `out` without elements is resized. Without that, `out` always fits.
    resizes_out: bool = False

    def styles(self, contract: Contract, mode: str) -> Styles:
        found: dict[str, dict[Style, tuple[str, ...]]] = {}
        for offer in self.offers if contract.is_native else ():
            for argument in offer.arguments if mode in (offer.modes or (mode,)) else ():
                for style in offer.styles if offer.covers(contract, argument) else ():
                    if argument in _open_to(contract, style):
                        found.setdefault(argument, {}).setdefault(style, offer.dtypes)
        return tuple((argument, tuple(styles.items())) for argument, styles in sorted(found.items()))

    def is_documented(self, contract: Contract, argument: str, style: Style) -> bool:
        return any(o.documented and style in o.styles and o.covers(contract, argument) for o in self.offers)

    def by_keyword(self, contract: Contract) -> str | None:
        """The call with keywords, if they are known."""
        for pattern, words in self.keywords.items() if contract.is_native else ():
            if re.search(rf"(^|\.)({pattern})$", contract.api) or pattern == f"{contract.api}, {contract.form}":
                pairs = (word.partition("=") for word in words.split())
                return syntax.by_keyword(contract, {ours: theirs or ours for ours, _, theirs in pairs})
        return None


def _open_to(contract: Contract, style: Style) -> frozenset[str]:
    """A constant is replaced wherever the call has it, and a tensor only where the API gets it."""
    call, api = contract.call, contract.api
    tensors = syntax.handed(call, api, receivers=style in _CONTAINERS) & {"x", "updates", *ADDRESSES}
    return (tensors | syntax.only_handed(call, api)) - ({"x"} if contract.holder is not Holder.TENSOR else set())
