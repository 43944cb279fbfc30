"""Tells a missing kernel, which is `unsupported`, from a valid call that is refused, which is a fault."""

import re
from dataclasses import replace

from scattercheck.engine.execute.pool import WorkerPool
from scattercheck.engine.execute.trial import Trial, prepare
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.plan.spec import Binding, CheckSpec
from scattercheck.modes.variant import NOT_IMPLEMENTED, Excuse
from scattercheck.strategies.draw import Value
from scattercheck.strategies.labels import topic
from scattercheck.strategies.structure import Structure, build

# The API or one of its options is not in this version.
_ABSENT = re.compile(r"^(?:AttributeError: .* has no attribute|TypeError: .*unexpected keyword(?: argument)?) '(\w+)'")
USUAL_DTYPE = "float32"
# The simplest call has one element. A fault at that size must not pass for the lack of a kernel.
_SIZES: tuple[dict[str, Value], ...] = ({}, {"count.0": 2, "indexed size.0": 3, "size.0": 2})

# The mode, the form, the variant, the dtype, and the index dtype unless it is the usual one.
_Kernel = tuple[str, str, str, str, str | None]


def is_absent(error: str, call: str) -> bool:
    """A name that the call does not spell is one that the framework's own code lacks, which is a fault."""
    found = _ABSENT.search(error)
    return found is not None and found[1] in re.findall(r"\w+", call)


def has_documented_index(structure: Structure) -> bool:
    return structure.index_dtype in (None, *structure.form.rules.index_dtypes)


def _kernel(binding: Binding, structure: Structure, index_dtype: str | None) -> _Kernel:
    return binding.mode.name, binding.contract.form, binding.variant.name, structure.dtype, index_dtype


class Kernels:
    """Answers from the simplest calls alone, so that they do not depend on what else a check has run."""

    def __init__(self, spec: CheckSpec, pool: WorkerPool) -> None:
        self._spec = spec
        self._pool = pool
        self._errors: dict[_Kernel, str | None] = {}
        self._missing: dict[_Kernel, str | None] = {}

    def known_missing(self, binding: Binding, structure: Structure) -> str | None:
        """As `missing`, from what has been asked before."""
        known = (self._missing.get(_kernel(binding, structure, index)) for index in (None, structure.index_dtype))
        return next(filter(None, known), None)

    def missing(self, binding: Binding, structure: Structure) -> str | None:
        """The error of the simplest call with these dtypes, if it means that there is no kernel."""
        for index_dtype in (None,) if has_documented_index(structure) else (None, structure.index_dtype):
            kernel = _kernel(binding, structure, index_dtype)
            if kernel not in self._missing:
                self._missing[kernel] = self._why_missing(binding, structure, index_dtype)
            if self._missing[kernel]:
                return self._missing[kernel]
        return None

    def is_promised(self, binding: Binding, structure: Structure) -> bool:
        """Documented dtypes are promised for plain calls. No documentation lists them for gradients or compilers."""
        if binding.reference is not None or not has_documented_index(structure):
            return False
        usual = next((name for name in structure.form.rules.index_dtypes if name not in binding.variant.lacks), None)
        if structure.index_dtype in (None, usual):
            return structure.dtype in binding.contract.dtypes
        # The dtype works with the usual index, and not even the simplest call does with this documented one.
        return not self._error(binding, structure, usual) and bool(
            self._error(binding, structure, structure.index_dtype)
        )

    def stated_limit(self, binding: Binding, structure: Structure, error: str) -> Excuse | None:
        """A bare NotImplementedError excuses a whole API, but no documented option or input of one that is there."""
        excuses = [excuse for excuse in binding.variant.excuses if excuse.covers(error, structure.mapped)]
        if excuses == [NOT_IMPLEMENTED] and binding.mode.reference is None and self._is_implemented(binding, structure):
            return None
        return next(iter(excuses), None)

    def _is_implemented(self, binding: Binding, structure: Structure) -> bool:
        """Whether the simplest call of the API's first form works with this dtype."""
        form = self._spec.space.forms[0].name
        plain = build(self._spec.space, {"form": form, "variant": structure.variant, "dtype": structure.dtype})
        return self._error(replace(binding, contract=self._spec.contracts[form]), plain, None) is None

    def _why_missing(self, binding: Binding, structure: Structure, index_dtype: str | None) -> str | None:
        # The reference mode is quicker to ask. But a mode may have kernels of its own, as XLA does.
        asked = binding.reference or binding
        error = self._error(asked, structure, index_dtype)
        if error is None or not (binding.variant.cost.error or self._error(binding, structure, index_dtype)):
            return None
        listed = binding.contract.dtypes
        # A refusal of the usual dtype that gives no stated limit is a fault, or any breakage would pass.
        is_usual = structure.dtype == USUAL_DTYPE and USUAL_DTYPE in (listed or (USUAL_DTYPE,))
        is_due = is_usual and not self.stated_limit(asked, structure, error)
        is_due |= asked is binding and structure.dtype in listed
        return None if is_due and index_dtype is None and not is_absent(error, binding.contract.call) else error

    def _error(self, binding: Binding, structure: Structure, index_dtype: str | None) -> str | None:
        """That of the simplest call with these dtypes, if a slightly larger call raises too."""
        kernel = _kernel(binding, structure, index_dtype)
        if kernel not in self._errors:
            pins: dict[str, Value] = {
                "form": structure.form.name,
                "variant": structure.variant,
                "dtype": structure.dtype,
            }
            if index_dtype is not None:
                # Only some subscripts have an index tensor.
                pins |= {label: value for label, value in structure.choices.items() if topic(label) in ("key", "parts")}
                pins |= {"rank": structure.chosen("parts") or 1, "index dtype": index_dtype}
            first, second = (pins | sizes for sizes in _SIZES)
            error = self._raised(binding, first)
            self._errors[kernel] = error if error and self._raised(binding, second) else None
        return self._errors[kernel]

    def _raised(self, binding: Binding, pins: dict[str, Value]) -> str | None:
        cases = Cases(build(self._spec.space, pins), 0, 1)
        trial = prepare(binding, cases.structure, cases.batch())
        return self._pool.run(trial).error if isinstance(trial, Trial) else None
