"""Processes that run checks side by side."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic, TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")
# With the jobs that are asleep, there are at most so many for each that was asked for.
PROCESSES_PER_JOB = 4


class _State(Enum):
    ASLEEP = "asleep"
    AWAKE = "awake"


# In a job, the connection to its parent.
_parent: list[Connection] = []


@contextmanager
def asleep() -> Iterator[None]:
    """Lends this job's core to another task, while it waits for something that needs none."""
    for connection in _parent:
        connection.send(_State.ASLEEP)
    try:
        yield
    finally:
        for connection in _parent:
            connection.send(_State.AWAKE)


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)


def _serve(connection: Connection, parent: int, work: Callable[[Question], Answer]) -> None:
    # Ctrl-C reaches the whole process group. The parent decides what happens then.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # What the parent loaded is never garbage, and walking it would copy its pages.
    gc.freeze()
    gc.set_threshold(20_000)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    _parent.append(connection)
    while True:
        connection.send(work(connection.recv()))


class Jobs(Generic[Question, Answer]):
    """Forked, so that they share what is loaded. concurrent.futures would outlive a parent that is killed."""

    def __init__(self, count: int, work: Callable[[Question], Answer], lost: Callable[[Question], Answer]) -> None:
        self._count = count
        self._work = work
        self._lost = lost
        self._processes: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, Question] = {}
        self._last: dict[Connection, Question] = {}
        self._asleep: set[Connection] = set()

    def _start(self) -> Connection:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, os.getpid(), self._work), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours

    def _has_room(self) -> bool:
        return len(self._busy) < min(self._count + len(self._asleep), self._count * PROCESSES_PER_JOB)

    def _feed(self, tasks: Callable[[Question | None], Question | None]) -> None:
        idle = [connection for connection in self._processes if connection not in self._busy]
        while self._has_room() and (task := tasks(self._last.get(idle[0]) if idle else None)) is not None:
            connection = idle.pop(0) if idle else self._start()
            self._busy[connection] = self._last[connection] = task
            connection.send(task)
        for connection in idle:
            if len(self._processes) > self._count and not self._asleep:
                self._end(connection)

    def map(self, tasks: Callable[[Question | None], Question | None]) -> Iterator[Answer]:
        """Answers as they come. `tasks` is asked for one when a process is free, and told what that did last."""
        self._feed(tasks)
        while self._busy:
            connection = wait(list(self._busy))[0]
            assert isinstance(connection, Connection)
            self._asleep.discard(connection)
            try:
                news = connection.recv()
            except (EOFError, OSError):
                self._end(connection)
                news = self._lost(self._busy[connection])
            if news is _State.ASLEEP:
                self._asleep.add(connection)
            elif news is not _State.AWAKE:
                del self._busy[connection]
            self._feed(tasks)
            if not isinstance(news, _State):
                yield news

    def _end(self, connection: Connection) -> None:
        process = self._processes.pop(connection)
        self._last.pop(connection, None)
        process.kill()
        process.join()
        connection.close()

    def close(self) -> None:
        for connection in list(self._processes):
            self._end(connection)
        self._busy.clear()
        self._asleep.clear()
