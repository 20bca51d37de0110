"""A pytest plugin that writes down each outcome at once, so that a crash loses only one test."""

from __future__ import annotations

import faulthandler
import json
import random
import re
import socket
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pytest

from comparison.outcomes import Outcome

#: A test that takes longer is ended, and counts as a crash.
TIMEOUT_SECONDS = 900

#: The packages label a device in different words, and PyOpenCL adds an address.
_PYOPENCL_DEVICE = re.compile(
    r"(<context factory for )?<pyopencl\.Device '(.*?)' on '(.*?)'( at 0x\w+)?>(?(1)>)"
)
_PYOPENCL_PLATFORM = re.compile(r"<pyopencl\.Platform '(.*?)'>")


def common_name(node_id: str) -> str:
    """The name of a test in the words that it has on anycl."""
    return _PYOPENCL_PLATFORM.sub(r"\1", _PYOPENCL_DEVICE.sub(r"\2 on \3", node_id))


def _seed() -> None:
    """Gives both packages the same input, whichever tests ran before."""
    random.seed(0)
    np.random.seed(0)


def _refuse_network(*arguments: Any, **keywords: Any) -> NoReturn:
    raise OSError("the compared tests may not use the network")


def _outcome_of(report: pytest.TestReport) -> Outcome:
    if report.skipped and hasattr(report, "wasxfail"):
        return Outcome.XFAILED
    return Outcome(report.outcome)


class Recorder:
    """Appends lines of [test, outcome] to a file, in which a test's last line holds."""

    def __init__(self, record: Path, wanted: set[str] | None) -> None:
        self.record = record
        self.wanted = wanted
        self.outcome = Outcome.PASSED

    def write(self, node_id: str, outcome: Outcome) -> None:
        with self.record.open("a") as file:
            print(json.dumps([common_name(node_id), outcome]), file=file)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.wanted is not None:
            items[:] = [item for item in items if common_name(item.nodeid) in self.wanted]
        for item in items:
            self.write(item.nodeid, Outcome.COLLECTED)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        _seed()
        self.outcome = Outcome.PASSED
        self.write(item.nodeid, Outcome.CRASHED)
        faulthandler.dump_traceback_later(TIMEOUT_SECONDS, exit=True, file=sys.__stderr__ or 2)
        result = yield
        faulthandler.cancel_dump_traceback_later()
        self.write(item.nodeid, self.outcome)
        return result

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Set-up, the call, each subtest and teardown report apart, and all must pass."""
        if not report.passed and self.outcome != Outcome.FAILED:
            self.outcome = _outcome_of(report)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--record", type=Path, help="the file for the outcomes")
    parser.addoption("--wanted", type=Path, help="a JSON list of the only tests to run")


def pytest_configure(config: pytest.Config) -> None:
    listed = config.getoption("wanted")
    wanted = set(json.loads(listed.read_text())) if listed else None
    config.pluginmanager.register(Recorder(config.getoption("record"), wanted))
    _seed()
    # Some of silx's tests download their input. They now fail alike everywhere.
    socket.getaddrinfo = _refuse_network
