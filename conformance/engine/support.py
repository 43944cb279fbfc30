"""Tells a missing kernel, which is `unsupported`, from a valid call that is refused, which is a fault."""

import re
from dataclasses import replace

from scattercheck.engine.bench import Bench
from scattercheck.engine.processes import Seen, Step
from scattercheck.runners.runner import Style
from scattercheck.strategies.structure import Structure, build

# The API or one of its options is not in this version.
ABSENT = re.compile(r"^AttributeError: .* has no attribute|^TypeError: .*unexpected keyword")
# Workers have a limit on memory, and no documentation promises to stay below it.
OUT_OF_MEMORY = re.compile(
    r"(?i)MemoryError|out of memory|OOM|ResourceExhausted|RESOURCE_EXHAUSTED|bad_alloc|allocate memory"
)
USUAL_DTYPE = "float32"

Kernel = tuple[str, str, str, str | None]


def _kernel(structure: Structure) -> Kernel:
    return structure.form.name, structure.variant, structure.dtype, structure.index_dtype


class Support:
    """Runs steps, and learns from them which combinations of form and dtypes the framework has."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self.subject = bench.subject
        # For each combination: None if it is there, or else the error that its simplest call gives.
        self._missing: dict[Kernel, str | None] = {}
        self._probes: dict[Kernel, Seen | None] = {}
        self.dtypes: dict[str, bool] = {}
        self.reason = ""

    def known_missing(self, structure: Structure) -> bool:
        form, variant, dtype, _ = kernel = _kernel(structure)
        return bool(self._missing.get(kernel) or self._missing.get((form, variant, dtype, None)))

    def run(self, step: Step) -> Seen | None:
        """None if the cases cannot be judged here."""
        structure = step.structure
        if self.subject.variants[structure.variant].cost.error and _kernel(structure) not in self._missing:
            # Asking the eager mode is far quicker than running into the error.
            self._missing[_kernel(structure)] = reason = self._why_missing(structure)
            self.reason = self.reason or reason or ""
        if self.known_missing(structure) or (seen := self.bench.run(step)) is None:
            return None
        if seen.error is None or seen.returned:
            if seen.death is None and seen.trial.demands.result is not None:
                self._missing[_kernel(structure)], self.dtypes[structure.dtype] = None, True
            return seen
        kernel = _kernel(structure)
        if kernel not in self._missing:
            self._missing[kernel] = self._why_missing(structure)
        reason = self._missing[kernel]
        if reason is None and seen.trial.demands.result is not None and self._excused(structure, seen):
            reason = seen.error
        if reason is None:
            return seen
        self.reason = self.reason or reason
        kept = [failure for failure in seen.failures if failure.fault == "mutates-input"]
        return replace(seen, failures=kept) if kept else None

    def _excused(self, structure: Structure, seen: Seen) -> bool:
        """Whether the error of a valid call says nothing about this check."""
        eager_fails_too = not seen.failures and self.subject.mode != "eager"
        no_kernel = self.bench.lacks_kernel(seen.error) and not self._promised(structure)
        too_large = structure.elements > 2000 and bool(OUT_OF_MEMORY.search(seen.error or ""))
        # A lock promises that no update is lost, not that a framework takes calls from any thread.
        threaded = seen.trial.variant.style is Style.THREADS
        return eager_fails_too or no_kernel or too_large or threaded or not self._documented_index(structure)

    def _promised(self, structure: Structure) -> bool:
        """Documented dtypes are promised for plain calls. No documentation lists them for gradients or compilers."""
        contract = self.subject.contracts[structure.form.name]
        if self.subject.eager(contract) is not None or not self._documented_index(structure):
            return False
        usual = structure.form.rules.index_dtypes[0]
        if structure.index_dtype not in (None, usual):
            # The dtype works with the usual index, and not even the simplest call does with this documented one.
            return self._probe(structure, usual) is None and self._probe(structure, structure.index_dtype) is not None
        return structure.dtype in contract.dtypes

    def _documented_index(self, structure: Structure) -> bool:
        return structure.index_dtype in (None, *structure.form.rules.index_dtypes)

    def _probe(self, structure: Structure, index_dtype: str | None) -> str | None:
        """The error of the simplest call with these dtypes: an eager one, unless only the mode has a kernel."""
        form, variant, dtype, _ = _kernel(structure)
        key = (form, variant, dtype, index_dtype)
        if key not in self._probes:
            pins = {"form": form, "variant": variant, "dtype": dtype}
            if index_dtype is not None:
                keys = {
                    label: value for label, value in structure.choices.items() if label.startswith(("key", "parts"))
                }
                pins |= {**keys, "rank": structure.choices.get("parts", 1), "index dtype": index_dtype}  # type: ignore[dict-item]
            step = Step(build(self.subject.space, pins), 0, 1)
            trial = self.bench.trial(step.structure, step.batch())
            seen = None if trial is None else self.bench.eagerly(trial)
            if trial is not None and (seen is None or (seen.error and self.dtypes.get(dtype))):
                seen = self.bench.processes.run(trial, step)
            self._probes[key] = seen
        seen = self._probes[key]
        return None if seen is None else seen.error

    def _why_missing(self, structure: Structure) -> str | None:
        form, variant, dtype, index_dtype = _kernel(structure)
        contract = self.subject.contracts[form]
        error = self._probe(structure, None)
        if error is not None:
            self.dtypes.setdefault(dtype, False)
            # A refusal of the usual dtype that does not say "not implemented" is a fault, or any breakage would pass.
            usual = (
                dtype == USUAL_DTYPE and dtype in (contract.dtypes or (dtype,)) and not self.bench.lacks_kernel(error)
            )
            promised = self.subject.eager(contract) is None and dtype in contract.dtypes
            if (usual or promised) and not ABSENT.search(error):
                return None
            self._missing[form, variant, dtype, None] = error
            return error
        return None if self._documented_index(structure) else self._probe(structure, index_dtype)
