"""Which forms and dtypes work in a check. A baseline keeps that, so that losing one fails a run."""

from collections.abc import Collection, Iterable, Iterator

from scattercheck.engine.classify.ruling import Judged, Ruling, Skipped
from scattercheck.reports.result import Support
from scattercheck.reports.wording import clipped
from scattercheck.strategies.structure import ARITHMETIC, Structure

# A form, a variant and a dtype.
Capability = tuple[str, str, str]
_SIMPLEST = frozenset({"form", "variant", "dtype"})
# A dtype may have a kernel on the path for some ranks or axes only. It is lost if it works with none of these.
PLAIN_SHAPES: tuple[dict[str, int], ...] = (
    {},
    *(
        {"rank": rank, "axis": axis, "count.0": 2, "indexed size.0": 3, "size.0": 2, "size.1": 2}
        for rank, axis in ((2, 0), (2, 1), (3, 1))
    ),
)


def capability(structure: Structure) -> Capability:
    return structure.form.name, structure.variant, structure.dtype


class SupportTable:
    """It goes by plain calls alone. A rarer one may work where the usual ones do not, or the other way round."""

    def __init__(self) -> None:
        self.works: set[Capability] = set()
        self._refused: dict[Capability, str] = {}
        self._returned: set[str] = set()

    def add(self, structure: Structure, ruling: Ruling) -> None:
        if isinstance(ruling, Skipped) or ruling.execution.trial.demands.result is None:
            return
        execution, binding = ruling.execution, ruling.execution.trial.binding
        if binding.mode.ends_by_chance(binding.variant):
            return
        if execution.returned:
            self._returned.add(structure.dtype)
        if isinstance(ruling, Judged):
            if execution.returned and structure.topics <= _SIMPLEST | ARITHMETIC:
                self.works.add(capability(structure))
        elif structure.topics <= _SIMPLEST | ARITHMETIC:
            self.refuse(capability(structure), execution.error or ruling.reason)

    def refuse(self, item: Capability, error: str) -> None:
        self._refused.setdefault(item, clipped(error, 200))

    @property
    def refused(self) -> dict[Capability, str]:
        return {item: error for item, error in self._refused.items() if item not in self.works}

    @property
    def dtypes(self) -> dict[str, bool]:
        """Whether any form has a kernel for each."""
        tried = self._returned.union(dtype for *_, dtype in self._refused)
        return {dtype: dtype in self._returned for dtype in sorted(tried)}

    def records(self, capabilities: Collection[Capability]) -> tuple[Support, ...]:
        refused = self.refused
        return tuple(
            Support(form=form, variant=variant, dtypes=dtypes, error=refused.get((form, variant, dtypes[0]), ""))
            for form, variant, dtypes in _by_call(capabilities)
        )


def _by_call(capabilities: Iterable[Capability]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    dtypes: dict[tuple[str, str], list[str]] = {}
    for form, variant, dtype in sorted(capabilities):
        dtypes.setdefault((form, variant), []).append(dtype)
    return ((form, variant, tuple(names)) for (form, variant), names in dtypes.items())
