"""Carries out the probes of claims on the real frameworks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from scattercheck.contracts.meaning import meaning, same_meaning
from scattercheck.engine.execute.pool import Execution, WorkerPool
from scattercheck.oracles.arguments import Oversized, Uneven
from scattercheck.oracles.batch import Batch
from scattercheck.oracles.dtypes import NAME
from scattercheck.oracles.operations import Expectation, expect
from scattercheck.oracles.rules import Condition, Stance
from scattercheck.porting.probes import Agrees, Locks, Obeys, Prints, Probe, Side
from scattercheck.porting.sides import Caller, callers, framework_of, lacks_kernel
from scattercheck.reports.wording import clipped
from scattercheck.strategies.draw import at_random
from scattercheck.strategies.ledger import each_alone
from scattercheck.strategies.published import EXAMPLES
from scattercheck.strategies.shrink import Shrinker
from scattercheck.strategies.space import Space
from scattercheck.strategies.structure import Structure, build

# Claims are about meaning. Rare dtypes and large sizes are for the conformance checks.
DTYPES = ("float32", "float64", "int32")
MOST_ELEMENTS = 300
RANDOM_STRUCTURES = 6
FILLS = 2
SHRINK_TRIALS = 25

# What each side did with one case.
Sides = tuple[Execution, ...]


@dataclass
class Observations:
    cases: int = 0
    counterexample: Sides = ()
    untestable: str = ""
    notes: list[str] = field(default_factory=list)


class Laboratory:
    """`workers` has those of one target for each framework."""

    def __init__(self, workers: Mapping[str, WorkerPool], seed: int) -> None:
        self._workers = workers
        self._seed = seed
        # Tables repeat what pages and other tables say.
        self._done: dict[str, Observations] = {}

    def evidence(self, probe: Probe) -> Observations:
        if repr(probe) not in self._done:
            self._done[repr(probe)] = self._carry_out(probe)
        return self._done[repr(probe)]

    def _carry_out(self, probe: Probe) -> Observations:
        sides = sides_of(probe)
        for side in sides:
            if framework_of(side.api) not in self._workers:
                return Observations(untestable=f"The run has no {framework_of(side.api)} target.")
        forms, *ports = (callers(side, self._workers[framework_of(side.api)]) for side in sides)
        if isinstance(probe, Prints):
            return _example(probe, replace(forms[0], mode=probe.mode))
        if isinstance(probe, Locks):
            locking = next(form for form in forms if form.contract.locks)
            return _threads(replace(locking, mode="sequence", threads=True), self._seed)
        pairs = _pairs(forms, ports[0], bool(sides[1].call)) if ports else [(forms[0], None)]
        found = Observations()
        for origin, port in pairs:
            if not found.counterexample:
                _Search(probe, origin, port, self._seed, found).run()
        return found


def sides_of(probe: Probe) -> tuple[Side, ...]:
    return (probe.origin, probe.port) if isinstance(probe, Agrees) else (probe.side,)


def _pairs(origins: Sequence[Caller], ports: Sequence[Caller], spelt_out: bool) -> list[tuple[Caller, Caller | None]]:
    """Each thing that the origin computes, with the first form of the port that takes the same arguments."""
    found: dict[object, tuple[Caller, Caller | None]] = {}
    for origin in origins:
        for port in ports:
            if spelt_out or same_meaning(origin.contract, port.contract):
                found.setdefault(meaning(origin.contract), (origin, port))
    return list(found.values())


def _example(probe: Prints, caller: Caller) -> Observations:
    structure = build(caller.space(views=True), {"example": probe.example})
    batch = Batch.of(**{**EXAMPLES[probe.example].arguments, **probe.changes})
    seen = caller.run(structure, batch)
    if not _as_printed(probe, seen):
        # Some kernels keep state, and an example is meant to be run on its own.
        caller.pool.restart()
        seen = caller.run(structure, batch)
    if lacks_kernel(seen):
        return Observations(untestable=_no_kernel(caller, seen))
    return Observations(1, () if _as_printed(probe, seen) else (seen,))


def _as_printed(probe: Prints, seen: Execution) -> bool:
    if probe.printed is None or not seen.returned:
        return probe.printed is None and seen.error is not None
    actual, goal = seen.outcomes[0].outputs[0].of_call(0), seen.trial.demands.result
    printed = np.asarray(probe.printed).astype(actual.dtype)
    if goal is None or printed.shape != goal.shape:
        return np.array_equal(actual, printed)
    # Where updates collide, the printed result is only one of several that conform.
    return not seen.failures and bool(goal.admissible.admits(printed.ravel()).all())


def _threads(caller: Caller, seed: int) -> Observations:
    # Products of integers wrap exactly, so any lost update shows. Long rows make the threads overlap.
    structure = build(caller.space(), {"dtype": "int64", "rank": 2, "large other axis": 4200})
    seen = caller.run(structure, structure.fill(seed, FILLS))
    if lacks_kernel(seen):
        return Observations(untestable=_no_kernel(caller, seen))
    return Observations(seen.trial.calls, (seen,) if seen.failures else ())


def _no_kernel(caller: Caller, seen: Execution) -> str:
    info = caller.pool.target.info
    # MindSpore appends its call stack after a rule of dashes.
    error = clipped(str(seen.error).partition(" ----")[0], 200)
    return f"{caller.contract.api} does not run on {info.device} in {info.framework} {info.version}: {error}"


@dataclass
class _Cover:
    """Admits a structure only if it has a class of input that none before it had."""

    seen: set[str] = field(default_factory=set)

    def __call__(self, structure: Structure) -> bool:
        # Whether a Python scalar survives depends on its value and the dtype together.
        scalar = [f"{structure.dtype} {structure.palette}"] * ("value" in structure.constants)
        ranks = [f"{name} {len(slot.shape)}" for name, slot in structure.slots.items()]
        new = {*structure.classes(), *scalar, *ranks} - self.seen
        self.seen |= new
        return bool(new)


def _structures(space: Space, seed: int) -> list[Structure]:
    """Small ones, and those with a rank-0 or empty tensor last: another counterexample tells a reader more."""
    source = at_random(Random(seed))
    valid = {"flaw": "none", "outlier.index": "none", "index dtype": space.forms[0].rules.index_dtypes[0]}
    pins = ({**valid, "dtype": DTYPES[number % len(DTYPES)]} for number in range(RANDOM_STRUCTURES))
    alone = sorted(filter(_is_plain, each_alone(space)), key=_degeneracy)
    drawn = filter(_is_plain, (build(space, each, source) for each in pins))
    return sorted((*filter(_Cover(), alone), *drawn), key=_degeneracy)


def _is_plain(structure: Structure) -> bool:
    return (
        structure.dtype in DTYPES
        and structure.elements <= MOST_ELEMENTS
        and structure.chosen("flaw") == "none"
        and structure.index_dtype in (None, *structure.form.rules.index_dtypes)
    )


def _degeneracy(structure: Structure) -> int:
    shapes = [slot.shape for slot in structure.slots.values()]
    return 2 if any(0 in shape for shape in shapes) else int(() in shapes)


class _Search:
    """Looks for a call that is documented as valid for the origin, and on which the port lets the claim down."""

    def __init__(
        self, probe: Agrees | Obeys, origin: Caller, port: Caller | None, seed: int, found: Observations
    ) -> None:
        self.origin, self.seed, self.found = origin, seed, found
        self.space = origin.space()
        self.refuses = probe.refuses if isinstance(probe, Agrees) else None
        self.excepts = probe.excepts if isinstance(probe, Agrees) else ()
        self.doubtful = probe.doubtful if isinstance(probe, Agrees) else None
        self.past_the_end = isinstance(probe, Obeys) and probe.past_the_end
        self.index_dtypes = (port or origin).contract.rules.index_dtypes
        self.port = port and self._held_to_origin(port)
        self._has_dtype: dict[str, bool] = {}

    def _held_to_origin(self, port: Caller) -> Caller:
        """The port must not write to x unless the origin does. Where it returns a new tensor, that is compared."""
        mine, theirs = self.origin.contract, port.contract
        rules = mine.rules.invalid(self.refuses) if self.refuses else mine.rules
        rules = rules.but(index_dtypes=(*rules.index_dtypes, *self.index_dtypes))
        return replace(port, contract=replace(theirs, rules=rules, writes=mine.writes and theirs.writes))

    def run(self) -> None:
        plain = self._attempt(build(self.space, {}), 1)
        for caller, seen in zip(self._callers(), plain, strict=False):
            if lacks_kernel(seen):
                self.found.untestable = _no_kernel(caller, seen)
                return
        for structure in _structures(self.space, self.seed):
            sides = self._attempt(structure, FILLS) if self._supports(structure.dtype) else ()
            if self._faults(sides):
                self._callers()[-1].pool.restart()
                if faults := self._faults(sides := self._attempt(structure, FILLS)):
                    self.found.counterexample = self._confirmed(structure, faults)
                if self.found.counterexample:
                    self.found.cases += 1
                    return
                api = self._callers()[-1].contract.api
                self._note(f"{api} also failed a call that it gets right in a fresh process.")
            elif self._counts(sides):
                self.found.cases += sides[-1].trial.calls

    def _callers(self) -> list[Caller]:
        return [self.origin, self.port] if self.port else [self.origin]

    def _note(self, text: str) -> None:
        if text not in self.found.notes:
            self.found.notes.append(text)

    def _supports(self, dtype: str) -> bool:
        """The tables excuse a port that has fewer dtypes."""
        if dtype not in self._has_dtype:
            sides = () if dtype == DTYPES[0] else self._attempt(build(self.space, {"dtype": dtype}), 1)
            self._has_dtype[dtype] = all(seen.error is None for seen in sides)
        return self._has_dtype[dtype]

    def _in_claim(self, batch: Batch) -> bool:
        contract = self.origin.contract
        if self.doubtful is not None and self.doubtful(batch):
            return False
        try:
            found = expect(contract.operation, contract.rules.undefined(*self.excepts), batch)
        except (Uneven, Oversized):
            return False
        return found.stance is Stance.VALID or (self.past_the_end and _is_past_the_end(found))

    def _attempt(self, structure: Structure, fills: int, only: int | None = None) -> Sides:
        batch = structure.fill(self.seed, fills)
        batch = batch if only is None else batch.only(only)
        if not self._in_claim(batch):
            return ()
        first = self.origin.run(structure, batch)
        if self.port is None or first.failures:
            return (first,)
        return first, self.port.run(structure, self._with_port_indices(batch))

    def _with_port_indices(self, batch: Batch) -> Batch:
        arrays = dict(batch.arrays)
        for name, array in arrays.items():
            if name.startswith(("index", "rows")) and NAME[array.dtype] not in self.index_dtypes:
                arrays[name] = array.astype(self.index_dtypes[0])
        return replace(batch, arrays=arrays)

    def _counts(self, sides: Sides) -> bool:
        """A call that the origin gets wrong, or that has no kernel, says nothing about the claim."""
        return len(sides) == len(self._callers()) and not lacks_kernel(sides[-1])

    def _faults(self, sides: Sides) -> set[str]:
        """The ways in which these cases contradict the claim."""
        if not self._counts(sides):
            return set()
        last = sides[-1]
        if last.death is not None and self.refuses and last.trial.demands.result is None:
            # A fault, which the conformance checks report. But the claim is only that there is no result.
            self._note(f"On one call that it is said to refuse, {last.trial.binding.contract.api} kills the process.")
            return set()
        # A wrong value, shape or dtype counts as one way, so that shrinking may turn one into another.
        return {failure.kind.partition("-")[0] for failure in last.failures if not failure.relative}

    def _confirmed(self, start: Structure, faults: set[str]) -> Sides:
        """The smallest case that fails on its own in a fresh worker, if there is one."""

        def fails(structure: Structure) -> bool:
            plainer = _degeneracy(structure) <= _degeneracy(start) and self._supports(structure.dtype)
            return plainer and bool(faults & self._faults(self._attempt(structure, FILLS)))

        smallest = Shrinker(self.space, start, fails, SHRINK_TRIALS).simplify()
        for structure in (smallest,) if smallest is start else (smallest, start):
            self._callers()[-1].pool.restart()
            for fill in range(FILLS):
                if self._faults(sides := self._attempt(structure, FILLS, fill)):
                    return sides
        return ()


def _is_past_the_end(found: Expectation) -> bool:
    return found.stance is Stance.INVALID and found.condition is Condition.BAD_INDEX
