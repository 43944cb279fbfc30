"""Turns a request to stop into an exception, so that a run can still write what it has."""

import signal
from types import FrameType

STOPPING = (signal.SIGINT, signal.SIGTERM)


class Stopped(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        super().__init__(signal.Signals(number).name)
        # As a shell reports a process that the signal killed.
        self.exit_code = 128 + number


def _stop(number: int, _: FrameType | None) -> None:
    raise Stopped(number)


def raise_on_stop() -> None:
    for number in STOPPING:
        signal.signal(number, _stop)


def ignore_stop() -> None:
    """For the last moments of a run, which stop its processes and write its report."""
    for number in STOPPING:
        signal.signal(number, signal.SIG_IGN)
