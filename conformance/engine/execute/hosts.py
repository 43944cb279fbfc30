"""Starts the processes that workers are forked from, and talks to workers."""

import ctypes.util
import json
import os
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from scattercheck.engine.execute.jobs import asleep
from scattercheck.errors import UsageError
from scattercheck.target import Target

HOST_SCRIPT = Path(__file__).parents[2] / "worker" / "host.py"
# glibc then checks each block that is freed, and fills new ones: an overrun crashes in its own case, not 1,000 later.
HEAP_CHECKS = {
    "LD_PRELOAD": "libc_malloc_debug.so.0",
    "GLIBC_TUNABLES": "glibc.malloc.check=3:glibc.malloc.perturb=165:glibc.malloc.tcache_count=0",
}
# glibc would hand each large block back to the kernel, and the next case would pay for its pages again.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}
STARTUP_SECONDS = 300
# A host sends the process id of each new worker, padded to this length.
PID_BYTES = 10
# Seconds without an answer, after which a framework that stalls on errors is taken to have met one.
STALLED = 0.25


class Died(Exception):
    """The worker is gone. The message says how, and `output` is the end of what it printed."""

    def __init__(self, how: str, output: str = "") -> None:
        super().__init__(how)
        self.output = output


class Hung(Died):
    """The worker did not answer in time, and was killed."""


class HostFailed(Exception):
    """No worker can be had: the framework does not import, or its host process has ended."""


@dataclass(frozen=True)
class Address:
    """Where any process can ask for a worker."""

    socket: Path
    log: Path


class Host:
    def __init__(self, target: Target, modes: Sequence[str], folder: Path, name: str, heap_checks: bool) -> None:
        runner = target.runner
        self.address = Address(folder / f"{name}.sock", folder / f"{name}.log")
        scratch = folder / name.rstrip("h")
        scratch.mkdir(exist_ok=True)
        environment = {
            **KEEP_MEMORY,
            **runner.environment,
            **runner.devices[target.device].environment,
            **os.environ,
            "TMPDIR": str(scratch),
            "SCATTERCHECK_DEVICE": target.device,
            "SCATTERCHECK_PARENT": str(os.getpid()),
        }
        # The worker has another working directory.
        paths = [
            path for source in (runner.environment, os.environ) for path in source.get("PYTHONPATH", "").split(":")
        ]
        environment["PYTHONPATH"] = ":".join(os.path.abspath(path) for path in paths if path)
        if heap_checks and "LD_PRELOAD" not in environment:
            environment |= HEAP_CHECKS
        imports = "\n".join([runner.imports, *dict.fromkeys(runner.preload.get(mode, "") for mode in modes)])
        with socket.socket(socket.AF_UNIX) as listener, self.address.log.open("wb") as log:
            try:
                listener.bind(str(self.address.socket))
            except OSError as error:
                raise UsageError(f"Cannot make a socket in {folder} ({error}). Set TMPDIR to a short path.") from error
            listener.listen(128)
            try:
                self._process = subprocess.Popen(
                    [target.python, HOST_SCRIPT, str(listener.fileno()), folder, imports],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=scratch,
                    env=environment,
                    pass_fds=[listener.fileno()],
                    start_new_session=True,
                )
            except OSError as error:
                raise UsageError(f"Cannot start {target.python} for {target.id}: {error.strerror}.") from error

    def stop(self) -> None:
        self._process.terminate()

    def wait(self) -> None:
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


def has_heap_checks() -> bool:
    return sys.platform == "linux" and ctypes.util.find_library("c_malloc_debug") is not None


class Worker:
    """A fresh process in which the framework is imported and has done nothing.

    One that `rests` is stopped between requests, so that its idle threads take no core.
    """

    def __init__(self, address: Address, *, rests: bool = False) -> None:
        self._rests = rests
        self._client = socket.socket(socket.AF_UNIX)
        self._client.settimeout(STARTUP_SECONDS)
        try:
            self._client.connect(str(address.socket))
            pid, (descriptor,), _, _ = socket.recv_fds(self._client, PID_BYTES, 1)
        except (OSError, ValueError):
            self._client.close()
            lines = address.log.read_text(errors="replace").strip().splitlines()
            raise HostFailed(lines[-1] if lines else "the process ended without a message") from None
        self._pid = int(pid)
        os.set_blocking(descriptor, True)
        self._connection = Connection(descriptor)
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)

    def ask(self, timeout: float, *message: object, may_stall: bool = False) -> Any:
        """Call a method of its Interpreter. With `may_stall`, a late answer means that the framework sleeps."""
        try:
            self._signal(signal.SIGCONT)
            self._connection.send(message)
            with asleep() if may_stall and not self._poll.poll(STALLED * 1000) else nullcontext():
                answered = self._poll.poll(timeout * 1000)
            if answered:
                answer = self._connection.recv()
                self._signal(signal.SIGSTOP)
                return answer
        except (EOFError, OSError):
            raise self._cause_of_death() from None
        self.close()
        raise Hung(f"gave no answer within {timeout:g} s")

    def _signal(self, number: signal.Signals) -> None:
        if self._rests:
            with suppress(ProcessLookupError):
                os.kill(self._pid, number)

    def _cause_of_death(self) -> Died:
        try:
            with self._client.makefile("rb") as report:
                code, output = json.load(report)
        except (OSError, ValueError):
            raise HostFailed("the process that workers are forked from has ended") from None
        finally:
            self.close()
        name = signal.Signals(-code).name if -code in set(signal.Signals) else f"signal {-code}"
        return Died(f"was killed by {name}" if code < 0 else f"exited with status {code}", output)

    def close(self) -> None:
        self._connection.close()
        self._client.close()
