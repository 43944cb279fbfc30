"""scattercheck port"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from textwrap import indent

from scattercheck.contracts.contract import Contract
from scattercheck.errors import UsageError
from scattercheck.porting.false_friends import false_friends
from scattercheck.porting.ports import distinct_forms, ports_of
from scattercheck.runners.registry import runners


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="API", help="such as torch.scatter_add")
    parser.add_argument(
        "--to", metavar="FRAMEWORK", help="torch, tensorflow, mindspore or jax; by default all but the API's own"
    )


def _framework_of(api: str) -> str:
    known = {
        name: runner.name
        for runner in runners().values()
        for name, forms in runner.contracts.items()
        if not forms[0].recipe
    }
    if api in known:
        return known[api]
    nearest = [name for name in known if name.endswith(f".{api}")][:8] or get_close_matches(api, known, 5, 0.5)
    hint = f"The nearest are {', '.join(nearest)}." if nearest else "`scattercheck list` shows those that have one."
    raise UsageError(f"{api!r} has no contract. {hint}")


def _lines(forms: Sequence[Contract], framework: str, to: str) -> Iterator[str]:
    yield f"{forms[0].api} in {to}"
    for form in forms:
        yield f"\n{indent(form.call, '  ')}"
        ports = list(ports_of(form, framework, to))
        for number, port in enumerate(ports):
            yield "  or, closer to the original, the recipe" if number else f"  becomes{' the recipe' * port.recipe}"
            yield indent(port.to_call, "      ")
            yield from (f"    - {difference}" for difference in port.differences)
        if not ports:
            yield "  has no route."
    apis = list(runners()[to].contracts.values())
    if friends := dict.fromkeys(friend for form in forms for friend in false_friends(form, apis)):
        yield "\n  False friends"
        yield from (f"    - {friend}" for friend in friends)


def main(args: Namespace) -> int:
    framework = _framework_of(args.name)
    others = [name for name in runners() if name != framework]
    if args.to not in (None, *others):
        problem = f"{args.name} is an API of {framework}" if args.to == framework else f"{args.to!r} is no framework"
        raise UsageError(f"{problem}. --to takes {', '.join(others)}.")
    forms = distinct_forms(runners()[framework].contracts[args.name])
    print("\n\n".join("\n".join(_lines(forms, framework, to)) for to in ([args.to] if args.to else others)))
    return 0
