"""Processes that run checks side by side."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic, TypeVar

Task = TypeVar("Task")
Answer = TypeVar("Answer")


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)


def _serve(connection: Connection, parent: int, work: Callable[[Task], Answer]) -> None:
    # Ctrl-C reaches the whole process group. The parent decides what happens then.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # What the parent loaded is never garbage, and walking it would copy its pages.
    gc.freeze()
    gc.set_threshold(20_000)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    while True:
        connection.send(work(connection.recv()))


class Jobs(Generic[Task, Answer]):
    """Forked, so that they share what is loaded. concurrent.futures would outlive a parent that is killed."""

    def __init__(
        self, count: int, work: Callable[[Task], Answer], lost: Callable[[Task], Answer], load: Callable[[Task], float]
    ) -> None:
        """`load` is the share of a core that a task keeps busy."""
        self._load = load
        self._count = count
        self._work = work
        self._lost = lost
        self._processes: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, Task] = {}

    def _idle(self) -> Connection:
        for connection in self._processes:
            if connection not in self._busy:
                return connection
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, os.getpid(), self._work), daemon=True)
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours

    def _feed(self, tasks: Iterator[Task]) -> None:
        while sum(map(self._load, self._busy.values())) < self._count and (task := next(tasks, None)) is not None:
            connection = self._idle()
            self._busy[connection] = task
            connection.send(task)

    def map(self, tasks: Iterator[Task]) -> Iterator[Answer]:
        """Answers as they come. A task is taken from the iterator only when a process is free for it."""
        self._feed(tasks)
        while self._busy:
            connection = wait(list(self._busy))[0]
            assert isinstance(connection, Connection)
            task = self._busy.pop(connection)
            try:
                answer = connection.recv()
            except (EOFError, OSError):
                self._processes.pop(connection).join()
                answer = self._lost(task)
            self._feed(tasks)
            yield answer

    def close(self) -> None:
        for connection, process in self._processes.items():
            process.kill()
            process.join()
            connection.close()
        self._processes.clear()
        self._busy.clear()
