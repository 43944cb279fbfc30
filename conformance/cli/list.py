"""scattercheck list"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from scattercheck.cli.options import add_options, add_target_options, options_from, targets_from
from scattercheck.cli.table import print_table
from scattercheck.config import Options
from scattercheck.contracts.contract import Contract
from scattercheck.engine.plan.checks import select_apis
from scattercheck.resolution import runner_named, split
from scattercheck.runners.registry import runners
from scattercheck.runners.runner import Runner


def add_arguments(parser: ArgumentParser) -> None:
    add_target_options(parser)
    add_options(parser, "api")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--markdown", action="store_true", help="print a page with a table for each framework")
    form.add_argument(
        "--uncovered",
        action="store_true",
        help="start each target, and show the names and parameters that no contract covers",
    )


def main(args: Namespace) -> int:
    options = options_from(args)
    if args.uncovered:
        _print_uncovered(options)
        return 0
    names = dict.fromkeys(split(spec)[0] for spec in options.target) or runners()
    chosen = [runner_named(name) for name in names]
    apis = select_apis(chosen, options.api)
    if args.markdown:
        print("\n".join(_markdown(chosen, apis)))
    else:
        print_table(("API", "Operation", "Modes"), [row for runner in chosen for row in _rows(runner, apis)])
    return 0


def _rows(runner: Runner, apis: set[str]) -> list[tuple[str, str, str]]:
    return [
        (api + " (recipe)" * forms[0].recipe, _operations(forms), " ".join(_modes(runner, forms)))
        for api, forms in sorted(runner.contracts.items())
        if api in apis
    ]


def _operations(forms: Sequence[Contract]) -> str:
    return ", ".join(dict.fromkeys(form.operation.value for form in forms))


def _modes(runner: Runner, forms: Sequence[Contract]) -> list[str]:
    return [mode for mode in runner.modes if any(runner.variants(form, mode) for form in forms)]


def _markdown(chosen: Sequence[Runner], apis: set[str]) -> Iterator[str]:
    yield "# Covered APIs\n"
    yield "Made by `scattercheck list --markdown`. A recipe is scattercheck's own way to port a call."
    yield "An API that a version or a device lacks is reported as `unsupported` there."
    for runner in chosen:
        recipes = sum(forms[0].recipe for api, forms in runner.contracts.items() if api in apis)
        if rows := _rows(runner, apis):
            yield f"\n## {runner.name}\n\nAPIs: {len(rows) - recipes}. Recipes: {recipes}.\n"
            yield "| API | Operation | Modes |\n|---|---|---|"
            yield from (f"| `{api}` | {operation} | {modes} |" for api, operation, modes in rows)


def _print_uncovered(options: Options) -> None:
    from scattercheck.contracts.parameters import parameters_of
    from scattercheck.engine.session import Session
    from scattercheck.reports.wording import plural, target_name
    from scattercheck.settings import Settings
    from scattercheck.uncovered import parameter_use, uncovered

    def is_chosen(name: str) -> bool:
        return any(fnmatchcase(name, glob) for glob in options.api or "*")

    with Session(targets_from(options), Settings(modes=("eager",))) as session:
        for started in session.started.values():
            names = list(filter(is_chosen, uncovered(started)))
            found = f"{plural(len(names), 'name')} with no contract"
            print(
                f"# {target_name(started.info)}: {found if started.runner.namespaces else 'no namespaces to look in'}"
            )
            print("".join(f"{name}\n" for name in names), end="")
            table = parameters_of(started.runner.name)
            gaps = [(api, name) for (api, name), used in parameter_use(started).items() if not used and is_chosen(api)]
            if gaps:
                print(f"# {target_name(started.info)}: {plural(len(gaps), 'parameter')} that no form exercises")
                rows = [(*gap, table.reasons[entry] if (entry := table.entry(*gap)) else "") for gap in gaps]
                print_table(("API", "Parameter", "Reason"), rows)
