"""Runs cases again in a worker, to see whether they fail in a given way."""

from collections.abc import Callable, Iterator, Sequence

from scattercheck.engine.classify.classifier import Classifier
from scattercheck.engine.classify.ruling import Judged, Ruling, Skipped
from scattercheck.engine.generate.cases import Cases
from scattercheck.engine.reproduce.evidence import Evidence, Symptom

Wanted = Callable[[Symptom], bool]


def alike(symptom: Symptom) -> Wanted:
    """A crash that a valid call shows too has nothing to do with the rule that was broken."""
    return lambda seen: seen.accounts_for(symptom)


def failures_in(ruling: Ruling, steps: Sequence[Cases], rounds: int = 1) -> list[Evidence]:
    if not isinstance(ruling, Judged):
        return []
    return [Evidence(tuple(steps), ruling.execution, failure, rounds) for failure in ruling.failures]


def rulings(classifier: Classifier, steps: Sequence[Cases], rounds: int = 1, *, fresh: bool) -> Iterator[Ruling]:
    """That of the last step in each round. A death ends them, as the state that was to build up is gone."""
    if fresh:
        classifier.pool.restart()
    for _ in range(rounds):
        for number, cases in enumerate(steps, 1):
            ruling = classifier.run(cases)
            died = not isinstance(ruling, Skipped) and ruling.execution.death is not None
            if number == len(steps) or (died and rounds > 1):
                yield ruling
            if died:
                return


def rerun(
    classifier: Classifier, steps: Sequence[Cases], wanted: Wanted, rounds: int = 1, *, fresh: bool = False
) -> Evidence | None:
    for ruling in rulings(classifier, steps, rounds, fresh=fresh):
        for found in failures_in(ruling, steps, rounds):
            if wanted(found.symptom):
                return found
    return None
