"""Classifies what an API does where documentation tends to be silent or permissive."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.describe import grids
from scattercheck.engine.describe.finding import docstring
from scattercheck.engine.execute.pool import Execution
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.generate.skips import Skip
from scattercheck.engine.plan.spec import CheckSpec
from scattercheck.engine.reproduce.script import observation
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import BY_NAME, Array, precision
from scattercheck.oracles.operations import expect
from scattercheck.oracles.rules import Index, Operation, Reducer, Rules, Vacant, Winner
from scattercheck.reports.differences import LOSES_PRECISION, SUMMED_IN_FLOAT16
from scattercheck.reports.result import Behaviour
from scattercheck.strategies.draw import Value
from scattercheck.strategies.space import Form
from scattercheck.strategies.structure import build

_WRITES = (Operation.SCATTER_ELEMENTS, Operation.SCATTER_ND, Operation.SCATTER_SLICES, Operation.SUBSCRIPT_WRITE)
_COLLIDING: dict[str, Value] = {"indices": "all the same", "count.0": 3}
_OPEN = (Index.NOT_STATED, Index.UNDEFINED)
FILLS = 6
# So many terms that a half-precision total stops growing, and the share of the result that counts as lost. Rounding
# the result once costs under a tenth of that.
TERMS, LOSS = 4200, 0.05


@dataclass(frozen=True)
class BehaviourProbe:
    topic: Callable[[Rules], str]
    applies: Callable[[Form], bool]
    pins: Mapping[str, Value]
    classify: Callable[[Execution, Array], str]
    documented: Callable[[Rules], bool] = lambda rules: False
    # Gives the updates other values, from the dtype and the number of each. The old values become zero.
    values: Callable[[np.dtype[np.generic], Array], Array] | None = None


def _first_fit(candidates: Callable[[Rules], Mapping[str, Rules]], otherwise: str) -> Callable[[Execution, Array], str]:
    """Names the first set of rules under which the oracle admits what was seen."""

    def classify(execution: Execution, actual: Array) -> str:
        trial = execution.trial
        for name, rules in candidates(trial.binding.contract.rules).items():
            found = expect(trial.binding.contract.operation, rules, trial.batch).result
            if found is not None and found.value.size == actual.size and found.admissible.admits(actual).all():
                return name
        return otherwise

    return classify


def _policies(field: str) -> Callable[[Execution, Array], str]:
    def candidates(rules: Rules) -> dict[str, Rules]:
        return {policy.value: rules.but(**{field: policy}) for policy in (Index.WRAPS, Index.CLAMPS)}

    def dropping(rules: Rules) -> dict[str, Rules]:
        return {f"fills with {v.value}": rules.but(**{field: Index.DROPS}, vacant=v) for v in (Vacant.ZERO, Vacant.NAN)}

    def classify(execution: Execution, actual: Array) -> str:
        writes = execution.trial.binding.contract.operation in (*_WRITES, Operation.SEGMENT)
        rest = (lambda rules: {"drops": rules.but(**{field: Index.DROPS})}) if writes else dropping
        return _first_fit(lambda rules: candidates(rules) | rest(rules), "something else")(execution, actual)

    return classify


def _nan(execution: Execution, actual: Array) -> str:
    found = np.isnan(actual.reshape(execution.trial.calls, -1)).any(axis=1)
    return "propagates" if found.all() else "is ignored" if not found.any() else "depends on the order"


def _indexed(form: Form) -> bool:
    # With a fill value of the caller's, or a result that grows with the index, there is nothing to classify.
    grows = form.operation is Operation.SEGMENT and "count" not in form.takes
    return bool(form.takes & {"index", "indices", "key"}) and "fill" not in form.takes and not grows


def _reduces(*reducers: Reducer, of_rows: bool = False) -> Callable[[Form], bool]:
    def applies(form: Form) -> bool:
        collides = form.operation is Operation.SEGMENT or (form.operation in _WRITES and "updates" in form.takes)
        selects = "rows" in form.takes and not of_rows
        return collides and form.rules.reducer in reducers and not form.rules.buffered and not selects

    return applies


def _accumulator(dtype: str, name: str, term: int, exact: float, *reducers: Reducer) -> BehaviourProbe:
    """All TERMS updates have the value `term`, and land on one element, which should come to `exact`."""
    topic, kept, lost = f"accumulator precision ({dtype} {name})", "is kept", LOSES_PRECISION
    if (dtype, name) == ("float16", "sum"):
        # Stored results have these words.
        topic, kept, lost = "accumulator precision", "float16 is summed in a wider type", SUMMED_IN_FLOAT16

    def classify(execution: Execution, actual: Array) -> str:
        scaled = exact * execution.trial.batch.constants.get("alpha", 1)
        return kept if abs(np.abs(actual.astype(float)).max() - scaled) <= LOSS * scaled else lost

    return BehaviourProbe(
        lambda rules: topic,
        _reduces(*reducers, of_rows=True),
        {"indices": "all the same", "dtype": dtype, "large index count": TERMS},
        classify,
        values=lambda dtype, steps: np.full(steps.shape, term),
    )


def _outlier(kind: str) -> dict[str, Value]:
    return {"indexed size.0": 4, "outlier.index": kind, "outlier.index0": kind}


PROBES = (
    BehaviourProbe(
        lambda rules: "negative index",
        _indexed,
        _outlier("negative"),
        _policies("negative"),
        lambda r: r.negative not in _OPEN,
    ),
    BehaviourProbe(
        lambda rules: "index out of range",
        _indexed,
        _outlier("far past the end"),
        _policies("out_of_range"),
        lambda rules: rules.out_of_range not in _OPEN,
    ),
    BehaviourProbe(
        lambda rules: "duplicate winner",
        _reduces(Reducer.ASSIGN),
        _COLLIDING,
        _first_fit(lambda rules: {w.value: rules.but(winner=w) for w in (Winner.LAST, Winner.FIRST)}, "varies"),
        lambda rules: rules.winner is not Winner.ANY,
    ),
    BehaviourProbe(
        lambda rules: "NaN in min/max",
        _reduces(Reducer.MIN, Reducer.MAX),
        _COLLIDING,
        _nan,
        values=lambda dtype, steps: np.where(steps % 4 == 0, np.nan, steps),
    ),
    BehaviourProbe(
        lambda rules: f"empty segment ({rules.reducer.value})",
        lambda form: form.operation is Operation.SEGMENT and "fill" not in form.takes,
        {"indexed size.0": 2},
        _first_fit(lambda rules: {v.value: rules.but(vacant=v) for v in list(Vacant)[1:]}, "something else"),
        lambda rules: rules.vacant is not Vacant.NOT_STATED,
    ),
    *(
        probe
        for dtype in ("float16", "bfloat16")
        for probe in (
            _accumulator(dtype, "sum", 1, TERMS, Reducer.ADD, Reducer.SUB),
            # With ones, a total and a count that stop at the same number would give the right mean.
            _accumulator(dtype, "mean", 3, 3, Reducer.MEAN),
            _accumulator(dtype, "sqrt_n", 1, TERMS**0.5, Reducer.SQRT_N),
        )
    ),
    BehaviourProbe(
        lambda rules: "denormals",
        _reduces(Reducer.ADD),
        _COLLIDING,
        lambda execution, actual: "are kept in sums" if actual.any() else "are flushed in sums",
        values=lambda dtype, steps: np.full(steps.shape, precision(dtype).tiny / 8),
    ),
)


def _with_values(batch: Batch, probe: BehaviourProbe) -> Batch:
    if probe.values is None:
        return batch
    arrays = dict(batch.arrays)
    name = "updates" if "updates" in arrays else "x"
    if "x" in arrays:
        arrays["x"] = np.zeros_like(arrays["x"])
    given = arrays[name]
    arrays[name] = probe.values(given.dtype, np.arange(given.size).reshape(given.shape)).astype(given.dtype)
    return replace(batch, arrays=arrays)


def observe(classifier: Classifier) -> Iterator[Behaviour]:
    """One behaviour for each topic, from the first form that it applies to."""
    spec, done = classifier.spec, set()
    for probe in PROBES:
        for form in filter(probe.applies, spec.space.forms):
            topic = probe.topic(form.rules)
            if topic in done:
                continue
            done.add(topic)
            found = _probed(classifier, probe, form)
            if found and found.observed in (LOSES_PRECISION, SUMMED_IN_FLOAT16):
                # If single precision fares no better, the updates were lost in some other way.
                control = _probed(classifier, replace(probe, pins={**probe.pins, "dtype": "float32"}), form)
                found = None if control and control.observed == found.observed else found
            if found:
                yield found


def _probed(classifier: Classifier, probe: BehaviourProbe, form: Form) -> Behaviour | None:
    spec = classifier.spec
    structure = build(spec.space, {**probe.pins, "form": form.name, "key.0": "tensor"})
    lacks_dtype = structure.dtype != probe.pins.get("dtype", structure.dtype)
    if lacks_dtype or not any(slot.filler for slot in structure.slots.values()):
        return None
    batch = Cases(structure, 0, 1 if structure.elements > 100 else 3 if probe.values else FILLS).batch()
    trial = classifier.prepare(Cases.of(structure, _with_values(batch, probe)))
    return (
        None
        if isinstance(trial, Skip)
        else _behaviour(spec, probe, probe.topic(form.rules), classifier.pool.run(trial))
    )


def _behaviour(spec: CheckSpec, probe: BehaviourProbe, topic: str, execution: Execution) -> Behaviour | None:
    trial = execution.trial
    actual, about_index = None, "outlier.index" in probe.pins
    if execution.death is not None:
        observed, shown = "crashes", f"The process {execution.death}"
    elif execution.error is not None:
        if not about_index or trial.binding.variant.excuse_for(execution.error):
            return None
        observed, shown = "raises", execution.error[:200]
    else:
        output = execution.outcomes[0].outputs[0]
        if len(execution.outcomes) > 1 or output.dtype not in BY_NAME:
            return None
        actual = output.of_call(0)
        observed, shown = probe.classify(execution, output.flat()), grids.one_line(actual)
    header = docstring(f"{spec.api}, {topic}: {observed}.", "This script exits 1 while that is so, and 0 otherwise.")
    return Behaviour(
        target=spec.target.id,
        api=spec.api,
        mode=spec.mode.name,
        operation=trial.binding.contract.operation.value,
        topic=topic,
        observed=observed,
        documented=probe.documented(trial.binding.contract.rules)
        and all(failure.relative for failure in execution.failures),
        call=trial.call,
        smallest=f"{trial.call} with {grids.inputs_line(trial, 0)}",
        actual=shown,
        script=header + observation(trial, actual),
    )
