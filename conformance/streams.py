"""Keeps a closed pipe or a full disk behind stdout or stderr from ending a run, or from deciding its exit code."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Literal, TextIO


class OutputLost(Exception):
    """Not an OSError, which argparse would ignore and rich would turn into exit code 1."""


class Stream:
    """After a failed write, it discards all that it is given. If it is `essential`, that write raises OutputLost."""

    def __init__(self, name: str, file: TextIO) -> None:
        self.essential = False
        self._name = name
        self._file = file
        self._write, self._flush = file.write, file.flush

    def write(self, text: str) -> int:
        with self._watched():
            self._write(text)
        return len(text)

    def flush(self) -> None:
        with self._watched():
            self._flush()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # For child processes too, and for Python's own flush at exit, whose failure gives exit code 120.
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._file.fileno())
            self._flush()
            if self.essential:
                raise OutputLost(f"Cannot write to {self._name}: {error.strerror or error}.") from error


@contextmanager
def guarded(name: Literal["stdout", "stderr"]) -> Iterator[Stream]:
    with ExitStack() as stack:
        if getattr(sys, name) is None:
            # The process was started with it closed.
            redirect = redirect_stdout if name == "stdout" else redirect_stderr
            stack.enter_context(redirect(stack.enter_context(open(os.devnull, "w", errors="replace"))))
        file = getattr(sys, name)
        stream = Stream(name, file)
        # In place, as pytest holds the file itself before any plugin of ours is loaded.
        vars(file).update(write=stream.write, flush=stream.flush)
        try:
            yield stream
        finally:
            stream.essential = False
            stream.flush()
            for method in ("write", "flush"):
                vars(file).pop(method, None)
