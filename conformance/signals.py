"""Turns a request to stop into an exception, so that a run can still write what it has."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

STOPPING = (signal.SIGINT, signal.SIGTERM)


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        # As a shell reports a process that the signal killed.
        self.exit_code = 128 + number


_received: list[int] = []


def _stop(number: int, _: FrameType | None) -> None:
    _received.append(number)
    raise Stopped(number)


def raise_if_stopped() -> None:
    """A signal that lands in an import can come out as an ImportError or a RuntimeError."""
    if _received:
        raise Stopped(_received[0])


@contextmanager
def raising_on_stop() -> Iterator[None]:
    before = {number: signal.signal(number, _stop) for number in STOPPING}
    try:
        yield
    finally:
        _received.clear()
        for number, handler in before.items():
            signal.signal(number, handler)


def ignore_stop() -> None:
    """For the last moments of a run, which stop its processes and write its report."""
    for number in STOPPING:
        signal.signal(number, signal.SIG_IGN)
