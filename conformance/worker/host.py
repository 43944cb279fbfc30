"""Imports a framework once, never runs an operator, and forks a worker for each client that connects.

Run as a script: host.py SOCKET SCRATCH IMPORTS. A client gets the worker's end of a socket pair. Its connection then
stays open: the host reports the worker's death on it, and kills the worker when the client closes it.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import json
import os
import resource
import runpy
import select
import shutil
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

TAIL = 2000
# What a worker may add to the import: a pool and tensors, and the stacks of threads that come with each core.
MEMORY = (5 << 29) + (32 << 20) * (os.cpu_count() or 1)
PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    client: socket.socket
    output: int
    tail: bytes = b""

    def drain(self) -> None:
        """Only the end of what a worker prints is kept, so a flood costs nothing."""
        with contextlib.suppress(BlockingIOError):
            self.tail = (self.tail + os.read(self.output, 1 << 16))[-TAIL:]


def kill(pid: int) -> None:
    # The worker leads a process group, which holds any compiler that it started.
    for send in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            send(pid, signal.SIGKILL)


def limit_memory() -> None:
    """RLIMIT_AS would break the frameworks, which reserve far more address space than they use."""
    with open("/proc/self/statm") as statm:
        used = int(statm.read().split()[5]) * resource.getpagesize()
    with contextlib.suppress(ValueError):  # A lower hard limit is in force already.
        resource.setrlimit(resource.RLIMIT_DATA, (used + MEMORY, used + MEMORY))


def become_worker(channel: socket.socket, output: int, serve: Callable[[int], None]) -> NoReturn:
    try:
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.dup2(output, 1)
        os.dup2(output, 2)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.environ.get("SCATTERCHECK_DEVICE") == "cpu":
                limit_memory()
        serve(channel.detach())
    except BaseException:
        traceback.print_exc()
    os._exit(70)


class ForkServer:
    def __init__(self, listener: socket.socket, imports: str) -> None:
        self.listener = listener
        self.imports: str | None = imports
        self.children: dict[int, Child] = {}
        self.serve = runpy.run_path(os.path.join(os.path.dirname(__file__), "calls.py"))["serve"]

    def fork(self) -> None:
        client, _ = self.listener.accept()
        if self.imports is not None:
            # Put off until now, since some hosts are never asked for a worker.
            exec(self.imports, {})
            self.imports = None
            gc.freeze()
            gc.set_threshold(20_000)
        theirs, ours = socket.socketpair()
        for end in (theirs, ours):
            end.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        reading, writing = os.pipe()
        pid = os.fork()
        if not pid:
            for inherited in (theirs, client, self.listener, *(child.client for child in self.children.values())):
                inherited.close()
            become_worker(ours, writing, self.serve)
        os.close(writing)
        os.set_blocking(reading, False)
        self.children[pid] = Child(client, reading)
        with contextlib.suppress(OSError):
            socket.send_fds(client, [b"%10d" % pid], [theirs.fileno()])
        theirs.close()
        ours.close()

    def reap(self) -> None:
        for pid, child in list(self.children.items()):
            ended, status = os.waitpid(pid, os.WNOHANG)
            if not ended:
                continue
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
            child.drain()
            with contextlib.suppress(OSError):
                report = [os.waitstatus_to_exitcode(status), child.tail.decode(errors="replace")]
                child.client.sendall(json.dumps(report).encode())
            child.client.close()
            os.close(child.output)
            del self.children[pid]

    def run(self, parent: int) -> None:
        woken, wake = socket.socketpair()
        wake.setblocking(False)
        signal.set_wakeup_fd(wake.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)
        killed: set[int] = set()
        while os.getppid() == parent:
            killed &= set(self.children)
            live = {pid: child for pid, child in self.children.items() if pid not in killed}
            watched: list[socket.socket | int] = [self.listener, woken]
            watched += [end for child in live.values() for end in (child.client, child.output)]
            ready = select.select(watched, [], [], 0.25)[0]
            if woken in ready:
                woken.recv(4096)
            for pid, child in live.items():
                if child.output in ready:
                    child.drain()
                if child.client in ready:
                    kill(pid)
                    killed.add(pid)
            self.reap()
            if self.listener in ready:
                self.fork()


def main() -> None:
    descriptor, scratch, imports = sys.argv[1:]
    parent = int(os.environ["SCATTERCHECK_PARENT"])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    host = ForkServer(socket.socket(fileno=int(descriptor)), imports)
    try:
        host.run(parent)
    except Exception:
        traceback.print_exc()
    finally:
        for pid in host.children:
            kill(pid)
            os.waitpid(pid, 0)
        if os.getppid() != parent:
            shutil.rmtree(scratch, ignore_errors=True)
        sys.stderr.flush()
        os._exit(0)


if __name__ == "__main__":
    # Python puts a script's folder first on the path, where our files could shadow the framework's imports.
    if sys.path[0] == os.path.dirname(os.path.abspath(__file__)):
        del sys.path[0]
    main()
