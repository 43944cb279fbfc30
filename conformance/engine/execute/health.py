"""The check that every target passes before its first case."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from scattercheck.engine.execute.hosts import STARTUP_SECONDS, Address, Died, HostFailed, Worker
from scattercheck.errors import UsageError
from scattercheck.reports.result import TargetInfo
from scattercheck.runners.runner import Runner
from scattercheck.target import Target

_VERSIONS = """
import platform, {module}
system = platform.system() + " " + platform.machine()
versions = str({module}.__version__), platform.python_version(), np.__version__, system
"""


@dataclass(frozen=True)
class StartedTarget:
    """A target that has passed its health check."""

    runner: Runner
    info: TargetInfo
    # Workers for the search, with heap checks where the platform has them, and workers as a user would have them.
    guarded: Address
    plain: Address


def examine(target: Target, address: Address, modes: Sequence[str]) -> TargetInfo:
    """Raises UsageError, with the remedy, if the environment is broken."""
    runner = target.runner
    device = runner.devices[target.device]
    there_and_back = device.numpy.format(device.tensor.format('np.arange(3, dtype="float32")'))
    steps = (
        (runner.imports + "\n" + _VERSIONS.format(module=runner.module), runner.remedy),
        (runner.health, runner.remedy),
        (device.health, f"Use a machine and a build that have a {target.device} device, or leave out --device."),
        (f'assert list({there_and_back}) == [0, 1, 2], "a tensor does not keep its values"', runner.remedy),
        *{
            variant.requires: (variant.requires, f"Install it, or choose modes without {mode} with --mode.")
            for mode in reversed(modes)
            for variant in runner.modes.get(mode, ())
        }.values(),
    )
    remedy, versions = runner.remedy, None
    try:
        with closing(Worker(address)) as worker:
            for source, remedy in steps:  # noqa: B007
                problem, versions = worker.ask(STARTUP_SECONDS, "define", source, "versions")
                if problem is not None:
                    break
    except HostFailed as error:
        problem = f"it does not import ({error})"
    except Died as error:
        problem = f"on its first operation the process {error}"
    if problem is not None or versions is None:
        found = f" (version {versions[0]}, NumPy {versions[2]})" if versions else ""
        problem = str(problem).removeprefix("AssertionError: ")
        raise UsageError(f"{runner.name}{found} does not work in {target.python}: {problem}. {remedy}".strip())
    version, python, numpy, platform = versions
    return TargetInfo(
        id=target.id,
        framework=runner.name,
        version=version,
        device=target.device,
        python=python,
        numpy=numpy,
        platform=platform,
    )
