"""The pytest hooks. With xdist, the controller reads the options and writes the report, and workers run the checks."""

import os
import shlex
import time
import traceback
from argparse import ArgumentParser
from collections.abc import Generator, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import pytest

from scattercheck.attempt import Attempt, explanation, is_misuse, with_failure
from scattercheck.cli.options import add_run_options
from scattercheck.config import load
from scattercheck.engine.plan.checks import Key
from scattercheck.errors import UsageError
from scattercheck.reports.closing import render_totals
from scattercheck.reports.files import ReportError
from scattercheck.reports.output import check_writable, write_output
from scattercheck.reports.status import exit_code
from scattercheck.resolution import provide
from scattercheck.selection import Selection, baseline_of
from scattercheck.signals import ignore_stop, raising_on_stop
from scattercheck.streams import guarded
from scattercheck.suite.assembly import assemble
from scattercheck.suite.checker import Checker
from scattercheck.suite.messages import News, Orders, decode, encode

VARIABLE = "SCATTERCHECK_OPTIONS"
# The key in a worker's input and output, and the attribute of a test's report.
TAG = "scattercheck"
_NAME = "scattercheck-suite"
PROBLEMS = (UsageError, ReportError)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{VARIABLE} takes the options of `scattercheck run`: {message}")


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Suite(config), _NAME)


@pytest.fixture(scope="session")
def checker(request: pytest.FixtureRequest) -> Iterator[Checker]:
    suite = request.config.pluginmanager.get_plugin(_NAME)
    assert isinstance(suite, Suite)
    yield from suite.checking(request.session)


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._worker_input: dict[str, Any] | None = getattr(config, "workerinput", None)
        self._checker: Checker | None = None
        self._news: list[News] = []
        self._started = time.monotonic()
        self._problem = ""
        self._closing = ""
        # From when the folder is known, in the process that writes to it.
        self._attempt: Attempt | None = None
        self._lost_worker = False
        if self._worker_input is None:
            guards = ExitStack()
            guards.enter_context(raising_on_stop())
            guards.enter_context(guarded("stdout"))
            guards.enter_context(guarded("stderr"))
            config.add_cleanup(guards.close)

    @cached_property
    def _orders(self) -> Orders:
        if self._worker_input is not None:
            if TAG not in self._worker_input:
                raise UsageError(f"With --pyargs and xdist, also give -p {__name__}, or nothing writes the report.")
            return decode(self._worker_input[TAG], Orders)
        parser = _Parser(add_help=False, allow_abbrev=False)
        add_run_options(parser)
        try:
            words = shlex.split(os.environ.get(VARIABLE, ""))
        except ValueError as error:
            parser.error(str(error))
        options = load(vars(parser.parse_args(words)), self._config.rootpath, pytest=True)
        out = str(self._config.invocation_params.dir / options.out)
        if not self._config.option.collectonly:
            self._attempt = Attempt(Path(out))
        return Orders(replace(options, seed=options.settings().seed, out=out), baseline_of(options))

    @cached_property
    def _selection(self) -> Selection:
        return Selection.of(self._orders.options)

    def _note(self, error: BaseException) -> str:
        """Makes the run exit 2, as the command line would."""
        self._problem = explanation(error)
        if self._worker_input is not None:
            vars(self._config)["workeroutput"][TAG] = self._problem
        return f"scattercheck: {self._problem}"

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self._note(excinfo.value)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        try:
            node.workerinput[TAG] = encode(self._orders)
            check_writable(Path(self._orders.options.out))
        except PROBLEMS as error:
            # No session will finish.
            if self._attempt:
                self._attempt.record(explanation(error))
            pytest.exit(self._note(error), 2)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        self._lost_worker |= error is not None
        self._problem = getattr(node, "workeroutput", {}).get(TAG, self._problem)

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if {"checker", "check_key"} <= set(metafunc.fixturenames):
            try:
                keys = self._selection.keys
            except PROBLEMS as error:
                if is_misuse(error):
                    self._attempt = None
                raise pytest.Collector.CollectError(self._note(error)) from None
            except Exception as error:
                self._note(error)
                raise
            metafunc.parametrize("check_key", keys, ids=[f"{key.target}-{key.api}-{key.mode}" for key in keys])

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if not _is_claims(item) or self._selection.has_claims]

    def checking(self, session: pytest.Session) -> Iterator[Checker]:
        items, selection, options = session.items, self._selection, self._orders.options
        parameters = (item.callspec.params for item in items if hasattr(item, "callspec"))
        keys = [key for each in parameters if isinstance(key := each.get("check_key"), Key)]
        if not options.shard and not any(map(_is_claims, items)):
            # `-k gather` should start, and install, only what it needs.
            selection = selection.narrowed({key.target for key in keys})
        workers = self._worker_input["workercount"] if self._worker_input else 0
        capture = self._config.pluginmanager.get_plugin("capturemanager")
        with ExitStack() as stack:
            try:
                if not workers:
                    check_writable(Path(options.out))
                with capture.global_and_fixture_disabled() if capture else nullcontext():
                    provide(selection.targets, install=not options.no_install)
                checker = self._checker = Checker(selection, self._orders, keys, workers)
                stack.enter_context(checker.session)
            except PROBLEMS as error:
                session.shouldfail = "scattercheck could not start"
                raise pytest.fail.Exception(self._note(error), pytrace=False) from None
            checker.start()
            yield checker

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        if call.excinfo and _is_our_fault(item, call.excinfo):
            self._note(call.excinfo.value)
        report = yield
        if self._checker and self._checker.news:
            setattr(report, TAG, [encode(news) for news in self._checker.news])
            self._checker.news.clear()
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self._worker_input is None:
            self._news += [decode(text, News) for text in vars(report).pop(TAG, ())]

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._worker_input is not None:
            return
        ignore_stop()
        # After an interruption, checks may have ended whose tests have not.
        news = self._news + (self._checker.news if self._checker else [])
        if not any(item.done or item.claims for item in news):
            if session.exitstatus == pytest.ExitCode.INTERRUPTED:
                # There is nothing to put in place of the earlier report.
                news = []
            elif self._lost_worker and not self._problem:
                self._problem = "A worker of xdist crashed, and no check ended."
        try:
            if result := assemble(news, time.monotonic() - self._started):
                if self._problem:
                    result = with_failure(result, self._problem)
                out = Path(self._orders.options.out)
                write_output(result, out)
                self._closing = render_totals(result, out)
                if result.checks and exit_code(result) == 2:
                    session.exitstatus = 2
        except Exception as error:
            # Out of this hook, it would end pytest with 1, which reads as a violation.
            self._note(error)
            if not isinstance(error, PROBLEMS):
                traceback.print_exc()
        if self._problem:
            if self._attempt:
                self._attempt.record(self._problem)
            session.exitstatus = 2

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._problem or self._closing:
            terminalreporter.section(TAG)
            problem = self._problem and f"scattercheck: {self._problem}"
            terminalreporter.line("\n".join(filter(None, (self._closing, problem))))


def _is_our_fault(item: pytest.Item, raised: pytest.ExceptionInfo[BaseException]) -> bool:
    """A verdict is one of pytest's outcomes, which are no Exception, or an assertion in the test itself."""
    is_ours = "checker" in getattr(item, "fixturenames", ())
    return is_ours and isinstance(raised.value, Exception) and raised.traceback[-1].path != item.path


def _is_claims(item: pytest.Item) -> bool:
    return item.name == "test_published_claims" and "checker" in getattr(item, "fixturenames", ())
