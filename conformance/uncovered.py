"""What an installed framework has beyond the contracts: operators of this family, and parameters of those covered."""

import re
from contextlib import closing
from pathlib import Path
from typing import Any

from scattercheck.contracts.parameters import exercised, parameters_of
from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import STARTUP_SECONDS, Died, Worker
from scattercheck.errors import UsageError
from scattercheck.runners.runner import is_before

SIGNATURES_SCRIPT = Path(__file__).parent / "worker" / "signatures.py"

# These match whole words of a name, whether it is in snake_case or CamelCase.
FAMILY = re.compile(
    r"\b(scatter|gather|segment|masked|boolean mask|take|put|place|where|stitch|dynamic partitions?|embedding lookup"
    r"|index (add|copy|fill|reduce|select|take|in dim)|dynamic (slice|update)|inplace (add|sub|update)"
    r"|select|choose|compress|fill diagonal|getitem|setitem)\b|^extract$"
)
# Collectives, gradient kernels, containers and the like, which only share a word.
STRANGERS = re.compile(
    r"\b(all gather|reduce scatter|collective|grad|tensor array|tensor list|dataset|device put|dimension numbers|mode"
    r"|tpu|xla|p$)\b"
)
# Each name with the identity of what it names, which tells an alias from another function. A namespace may be absent.
_LOOK = """
import inspect
found = {{}}
for space in {namespaces!r}:
    try:
        holder = eval(space)
    except AttributeError:
        continue
    for name in dir(holder):
        if not name.startswith("_") or name in ("__getitem__", "__setitem__"):
            value = inspect.getattr_static(holder, name, None)
            found[space + "." + name] = None if value is None else id(value)
"""
# The script gets a namespace of its own, so that its names cannot hide the framework's.
_SIGNATURES = """
{table.imports}
{table.native}
script = {{}}
exec({script!r}, script)
found = {{api: script["signatures"](path, globals(), native) for api, path in {paths!r}.items()}}
"""


def is_of_family(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()
    return bool(FAMILY.search(words)) and not STRANGERS.search(words)


def uncovered(target: StartedTarget) -> list[str]:
    """Another name for the very function that has a contract is covered too."""
    runner = target.runner
    found = _ask(target, _LOOK.format(namespaces=runner.namespaces))
    covered = {identity for name, identity in found.items() if name in runner.contracts} - {None}
    return sorted(
        name
        for name, identity in found.items()
        if name not in runner.contracts and identity not in covered and is_of_family(name.rpartition(".")[2])
    )


def parameter_use(target: StartedTarget) -> dict[tuple[str, str], bool]:
    """For each parameter of each API that has a contract and is installed, whether a form exercises it."""
    table, version = parameters_of(target.runner.name), target.info.version
    contracts = {
        api: [form for form in forms if not (form.since and is_before(version, form.since))]
        for api, forms in target.runner.contracts.items()
        if not forms[0].recipe
    }
    paths = {api: table.path(api) for api in contracts}
    found = _ask(target, _SIGNATURES.format(table=table, script=SIGNATURES_SCRIPT.read_text(), paths=paths))
    return {
        (api, name): is_exercised
        for api, forms in sorted(contracts.items())
        if found[api] is not None
        for name, is_exercised in exercised(forms, found[api]).items()
    }


def _ask(target: StartedTarget, source: str) -> Any:
    """The value that the source gives to `found`."""
    try:
        with closing(Worker(target.plain)) as worker:
            problem, found = worker.ask(STARTUP_SECONDS, "define", target.runner.imports + source, "found")
    except Died as death:
        problem = f"the process {death}"
    if problem is not None:
        raise UsageError(f"Cannot look into {target.info.id}: {problem}")
    return found
