"""The id of a finding, and the key that joins findings across checks. Neither depends on costs or on wording."""

import hashlib

from scattercheck.contracts.contract import Holder
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce.evidence import Evidence
from scattercheck.oracles.judge import FATAL
from scattercheck.strategies.indices import PATTERNS
from scattercheck.strategies.shrink import WAYS_TO_CALL
from scattercheck.strategies.structure import ARITHMETIC

# Classes of input that bring about much the same, so that luck decides which of them a fault is first seen with.
_ALIKE = {
    **dict.fromkeys(("values: zeros", "values: exact sums"), "values: tied"),
    **dict.fromkeys((f"indices: {pattern}" for pattern in PATTERNS), "indices: colliding"),
}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:8]


def _is_about_inputs(found: Evidence) -> bool:
    return not (found.is_stateful or found.symptom.is_unchecked_rule)


def _classes(found: Evidence) -> list[str]:
    names = found.structure.classes() if _is_about_inputs(found) else ()
    return sorted({_ALIKE.get(name, name) for name in names if name.partition(":")[0] not in WAYS_TO_CALL})


def identify(spec: CheckSpec, found: Evidence) -> str:
    """From the simplest failing structure. Sizes and error messages are left out: they vary with seeds and versions."""
    kind, structure = found.failure.kind, found.structure
    way = (structure.form.name, structure.variant) if _is_about_inputs(found) else ()
    text = "stateful" if found.is_stateful else "" if kind == "rejects-valid" else found.symptom.text
    key = digest(spec.target.device, spec.api, spec.mode.name, way, text, _classes(found))
    return f"{spec.api}-{spec.mode.name}-{kind}-{key}"


def cause_key(spec: CheckSpec, found: Evidence) -> str:
    """The same for the aliases, the reducers and the modes that one fault shows through."""
    contract, kind = found.trial.binding.contract, found.failure.kind
    topics = found.structure.topics.difference(WAYS_TO_CALL)
    reducer = contract.rules.reducer.value if kind in ("wrong-value", "wrong-gradient") and topics & ARITHMETIC else ""
    # With no class of input to go by, only the name says that two APIs share their code.
    name = "" if topics or not _is_about_inputs(found) else spec.stem(spec.api)
    kernel = (contract.operation.value, contract.holder is Holder.TENSOR, contract.rules.buffered)
    # An alias may have its wrong value in another tensor, as an in-place one does.
    text = found.symptom.text if kind in ("rejects-valid", "accepts-invalid", "mutates-input", *FATAL) else ""
    return digest(kernel, reducer, name, kind, text, found.is_stateful, _classes(found))
