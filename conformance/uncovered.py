"""Public names in a framework that look like operators of this family, yet have no contract."""

import re
from contextlib import closing

from scattercheck.engine.execute.health import StartedTarget
from scattercheck.engine.execute.hosts import STARTUP_SECONDS, Died, Worker
from scattercheck.errors import UsageError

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


def is_of_family(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()
    return bool(FAMILY.search(words)) and not STRANGERS.search(words)


def uncovered(target: StartedTarget) -> list[str]:
    """Another name for the very function that has a contract is covered too."""
    runner = target.runner
    source = runner.imports + _LOOK.format(namespaces=runner.namespaces)
    try:
        with closing(Worker(target.plain)) as worker:
            problem, found = worker.ask(STARTUP_SECONDS, "define", source, "found")
    except Died as death:
        problem = f"the process {death}"
    if problem is not None:
        raise UsageError(f"Cannot list the names of {target.info.id}: {problem}")
    covered = {identity for name, identity in found.items() if name in runner.contracts} - {None}
    return sorted(
        name
        for name, identity in found.items()
        if name not in runner.contracts and identity not in covered and is_of_family(name.rpartition(".")[2])
    )
