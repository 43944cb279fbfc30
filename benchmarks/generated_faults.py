"""Generates faults from a seed, plants them in the real PyTorch, and says what share each searcher catches.

    python benchmarks/generated_faults.py --seed 0 --pairs 100 --triples 100 --profile quick ci --jobs 2 -v

A fault is one API and two or three conditions on the arguments of a call (planting/conditions.py). Where all hold, each
element of the result is wrong. The API is drawn evenly from those that have a contract, and each condition from an
evenly drawn topic. A conjunction is kept if a valid call with a result that is not empty meets it, and for each of its
conditions another meets all but that one. A call is valid if it follows the documentation, and torch accepts it with
row-major copies of its arguments.

The searchers:
  ours        The eager check of the API, with the profile's fixed work. Only PyTorch's own crashes and unchecked
              rules are shrunk, since the search avoids them from then on.
  hypothesis  One structure and one fill for each example, for as long as that whole check took. It has scattercheck's
              classes of input and its oracle, so it is stronger than a test written from scratch.
  opinfo      The samples of PyTorch's OpInfo records (planting/opinfo.py). It is enough that one meets the conditions.

Limits. The valid calls come from a sampler of their own (planting/witnesses.py), which no searcher uses, and a climb
from its nearest call. So a conjunction is wrongly dropped if it needs a form that the sampler lacks, a rank above 5, a
tensor of more than about 131,000 elements, or more luck than the climb has. The sampler passes only tensors and Python
scalars, and none that overlap. The vocabulary has no exact size but 1, and no one ordinary value. Faults are eager and
on the CPU. Times include the reading of each call's arguments, and what Hypothesis catches depends on the machine.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from hypothesis.configuration import set_hypothesis_home_dir
from planting.calls import SIGNATURES, stem
from planting.faults import Fault
from planting.searchers import FIND_PARTS, hunt, ours, plain
from planting.switches import UNREAD
from uv import find_uv_bin

from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import Worker
from scattercheck.engine.execute.jobs import Jobs
from scattercheck.engine.plan.checks import Key, select_apis
from scattercheck.engine.session import Session
from scattercheck.resolution import resolve
from scattercheck.settings import Settings

SEARCHERS = ("ours", "hypothesis", "opinfo")
SIZES = {2: "pairs", 3: "triples"}
PATIENCE = 3600


@dataclass
class Score:
    """What one searcher made of some faults."""

    # Seconds to each catch, or None for a miss. A fault that the searcher cannot try is left out.
    catches: list[tuple[Fault, float | None]] = field(default_factory=list)
    seconds: float = 0
    # Those that a call met, whether or not a wrong result was then seen.
    met: list[Fault] = field(default_factory=list)


@dataclass
class Outcome:
    faults: list[Fault]
    scores: dict[str, Score] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def in_torch(target: StartedTarget, imports: str, expression: str) -> Any:
    with closing(Worker(target.plain)) as worker:
        error, value = worker.ask(PATIENCE, "define", f"{FIND_PARTS}\n{imports}", expression)
    if error is not None:
        raise RuntimeError(f"{expression[:80]}: {error}")
    return value


def assigned(apis: Sequence[str], seed: int, counts: Mapping[int, int]) -> dict[str, list[tuple[str, int]]]:
    """For each API, the key and the size of each of its faults. A larger count only adds faults."""
    wanted = defaultdict(list)
    for size, count in counts.items():
        for key in (f"{seed} {size} {number}" for number in range(count)):
            # By lot, so that a new API takes some faults and leaves the others as they are.
            wanted[min(apis, key=lambda api, key=key: Random(f"{key} {api}").random())].append((key, size))
    return wanted


def search(session: Session, api: str, wanted: Sequence[tuple[str, int]], args: argparse.Namespace) -> Outcome:
    target, spec = session.started[args.target], session.spec(Key(args.target, api, "eager"))
    made = in_torch(target, "from planting.witnesses import generate", f"generate({api!r}, {wanted!r})")
    faults = [Fault.of(*each) for each in made]
    outcome = Outcome(faults)

    def run(name: str, searcher: Callable[..., None], *more: Any) -> float:
        with hunt(target, faults) as found:
            searcher(spec, found, *more)
            catches = list(zip(faults, found.caught, strict=True))
            outcome.scores[name] = Score(catches, found.seconds, [faults[number] for number in found.met])
            if found.states[UNREAD]:
                outcome.notes.append(f"{name}: {api} accepted a call that the conditions could not be read from.")
        return outcome.scores[name].seconds

    for profile in args.profile if {"ours", "hypothesis"} & set(args.searcher) else ():
        options = replace(session.settings, profile=profile)
        seconds = run(profile, ours, options)
        if "hypothesis" in args.searcher:
            run(f"hypothesis, time of {profile}", plain, options, seconds)
        for fault, caught in outcome.scores[profile].catches if args.verify else ():
            with hunt(target, [fault], armed=True) as alone:
                ours(spec, alone, options)
            if (alone.caught[0] is None) != (caught is None):
                outcome.notes.append(f"{profile}: it ends otherwise when planted alone: {fault}")
    return outcome


def opinfo(target: StartedTarget, python: Path, faults: Sequence[Fault], folder: Path) -> dict[str, Score]:
    """What PyTorch's test helpers import is put beside its environment, which stays as it is."""
    packages = ["expecttest", f"hypothesis=={version('hypothesis')}"]
    subprocess.run(
        [find_uv_bin(), "pip", "install", "--quiet", "--python", python, "--target", folder, *packages], check=True
    )
    sources, given = ("sample_inputs", "reference_inputs"), [fault.plain for fault in faults]
    imports = f"sys.path.append({str(folder)!r})\nfrom planting.opinfo import meets"
    answers = in_torch(target, imports, f"[meets({given!r}, source) for source in {sources!r}]")
    return {
        f"opinfo {source}": Score(
            [(f, 0 if met else None) for f, met in zip(faults, row, strict=True) if met is not None]
        )
        for source, row in zip(sources, answers, strict=True)
    }


def show(faults: Sequence[Fault], scores: Mapping[str, Score], verbose: bool) -> None:
    print(f"{'searcher':28}{'pairs':>18}{'triples':>18}{'median to catch':>18}{'search':>10}")
    for name, score in scores.items():
        cells = []
        for size in SIZES:
            hits = [seconds is not None for fault, seconds in score.catches if len(fault.conditions) == size]
            cells.append(f"{sum(hits)}/{len(hits)} {sum(hits) / len(hits):6.1%}" if hits else "-")
        times = [seconds for _, seconds in score.catches if seconds]
        timing = f"{median(times) * 1e3:15.0f} ms{score.seconds:8.1f} s" if times else ""
        print(f"{name:28}{cells[0]:>18}{cells[1]:>18}{timing}")
    tried = [{fault for fault, _ in score.catches} for name, score in scores.items() if name.startswith("opinfo")]
    if untried := [fault for fault in faults if tried and fault not in tried[0]]:
        counts = " and ".join(f"{sum(len(f.conditions) == size for f in untried)} {of}" for size, of in SIZES.items())
        print(f"No OpInfo, and not in its rows: {counts}, in {', '.join(sorted({fault.api for fault in untried}))}.")
    for name, score in scores.items() if verbose else ():
        missed = [fault for fault, seconds in score.catches if seconds is None]
        lines = [f"  {len(f.conditions)} {f}{' (met, but not seen)' * (f in score.met)}" for f in missed]
        print(f"\nMissed by {name}:", *sorted(lines), sep="\n")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0, help="of the faults; the searchers keep their default")
    parser.add_argument("--pairs", type=int, default=60)
    parser.add_argument("--triples", type=int, default=60)
    parser.add_argument("--profile", nargs="+", choices=("quick", "ci"), default=["quick", "ci"])
    parser.add_argument("--searcher", nargs="+", choices=SEARCHERS, default=SEARCHERS)
    parser.add_argument("--target", default="torch", help="torch, torch==VERSION or torch@PATH")
    parser.add_argument("--api", action="append", default=[], help="a glob: plant faults only in these")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--verify", action="store_true", help="also search for each fault alone, armed from the start")
    parser.add_argument("-v", "--verbose", action="store_true", help="list the faults that were missed")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    warnings.simplefilter("ignore")
    target = resolve(args.target)
    chosen = select_apis([target.runner], args.api)
    real = [api for api, forms in target.runner.contracts.items() if api in chosen and not forms[0].recipe]
    apis = [api for api in real if stem(api) in SIGNATURES]
    if not apis:
        sys.exit("No fault can be planted in any of these APIs.")
    wanted = assigned(apis, args.seed, {2: args.pairs, 3: args.triples})
    faults: list[Fault] = []
    scores: dict[str, Score] = defaultdict(Score)
    notes = [f"No sampler of valid calls, and so no fault: {api}" for api in real if api not in apis]
    with tempfile.TemporaryDirectory() as folder, Session([target], Settings(modes=("eager",))) as session:
        set_hypothesis_home_dir(Path(folder, "hypothesis"))

        def lost(api: str) -> Outcome:
            raise RuntimeError(f"The search of {api} failed.")

        pending = (api for api in apis if api in wanted)
        with closing(Jobs(args.jobs, lambda api: search(session, api, wanted[api], args), lost)) as jobs:
            for outcome in jobs.map(lambda _: next(pending, None)):
                faults += outcome.faults
                notes += outcome.notes
                for name, score in outcome.scores.items():
                    scores[name].catches += score.catches
                    scores[name].seconds += score.seconds
                    scores[name].met += score.met
        if "opinfo" in args.searcher:
            scores |= opinfo(session.started[target.id], target.python, faults, Path(folder, "packages"))
        print(
            f"Seed {args.seed}: {len(faults)} faults in {len(wanted)} APIs, {session.started[target.id].info.version}"
        )
    show(faults, scores, args.verbose)
    for note in sorted(notes):
        print(note)


if __name__ == "__main__":
    main()
