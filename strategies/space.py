"""What a strategy needs to know about the API that it draws for."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from scattercheck.oracles.rules import Condition, Operation, Rules


class Style(StrEnum):
    """What an argument is passed as, if not as the contract has it. Baselines hold these words."""

    LIST = "list"
    TUPLE = "tuple"
    ARRAY = "NumPy array"
    NUMPY_SCALAR = "NumPy scalar"
    PYTHON_SCALAR = "Python scalar"
    TENSOR = "tensor"
    INDEX = "object with __index__"
    COO = "sparse COO tensor"
    CSR = "sparse CSR tensor"
    RAGGED = "ragged tensor"


# Arguments, each with its styles, each with the dtypes that it is limited to, if any.
Styles = tuple[tuple[str, tuple[tuple[Style, tuple[str, ...]], ...]], ...]


@dataclass(frozen=True, kw_only=True)
class Form:
    """One way to call an API."""

    name: str
    operation: Operation
    rules: Rules
    # The arguments that the call mentions. Only those are drawn.
    takes: frozenset[str]
    writes: str | None = None
    # The ways in which the mode can run the call.
    variants: tuple[str, ...] = ("eager",)
    # Each variant with a dtype that it has no tensors of.
    lacks: frozenset[tuple[str, str]] = frozenset()
    # Other ways to hand the call its arguments. `shares` has keys of sharing.SHARED.
    styles: Styles = ()
    shares: tuple[str, ...] = ()
    has_keywords: bool = False
    has_out: bool = False

    @cached_property
    def kind(self) -> str:
        """Forms of one kind make the same choices, and the same cases of them, whatever their API or reducer."""
        rules = self.rules
        ranks = (rules.rank, rules.index_rank, rules.updates_rank, rules.flat, rules.batch_dims)
        allowed = [condition.name for condition in Condition if rules.allows(condition)]
        dtypes = (rules.index_dtypes, sorted(self.lacks))
        passing = (self.writes, self.styles, self.shares, self.has_keywords, self.has_out)
        return repr((self.operation, sorted(self.takes), passing, ranks, dtypes, rules.key_parts, allowed))

    @cached_property
    def model(self) -> "Form":
        """The first form of its kind that was asked for. What is drawn for that one serves them all."""
        return _models.setdefault(self.kind, self)


_models: dict[str, Form] = {}


@dataclass(frozen=True, kw_only=True)
class Space:
    """All that can be tried on one API in one mode."""

    forms: tuple[Form, ...]
    # The kinds of view that the framework has, from layouts.LAYOUTS.
    layouts: tuple[str, ...] = ()
    # For derivatives: floating-point dtypes and finite values.
    smooth: bool = False
    # For vmap: also choose the mapped arguments and axes.
    mapped: bool = False
    # For modes about races: the largest collisions come first.
    threaded: bool = False

    @cached_property
    def model(self) -> "Space":
        """Equal for spaces in which the same choices can be made."""
        return replace(self, forms=tuple(replace(f.model, name=f.name, variants=f.variants) for f in self.forms))

    @cached_property
    def by_name(self) -> dict[str, Form]:
        return {form.name: form for form in self.forms}
