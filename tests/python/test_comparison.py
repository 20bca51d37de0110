"""scripts/compat must notice each way in which a test can go wrong on anycl alone."""

import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"

SUITE = """
import atexit, os, pytest

ON_ANYCL = os.environ["PACKAGE"] == "anycl"

def test_passes(): pass
def test_crashes(): ON_ANYCL and os._exit(9)
def test_fails(): assert not ON_ANYCL
def test_fails_on_both(): assert False
def test_fails_on_pyopencl(): assert ON_ANYCL
def test_fails_on_purpose(): assert not ON_ANYCL
def test_skips(): ON_ANYCL and pytest.skip()
def test_skips_on_both(): pytest.skip()
def test_skips_in_place_of_failing(): assert ON_ANYCL and pytest.skip()
def test_xfails(): ON_ANYCL and pytest.xfail()

@pytest.mark.parametrize("n", [1, 2] if ON_ANYCL else [1, 2, 3])
def test_case(n): assert n != 2 or not ON_ANYCL

@pytest.fixture
def untidy():
    yield
    assert not ON_ANYCL

def test_teardown(untidy): pass
def test_exit(): ON_ANYCL and atexit.register(os._exit, 9)
"""


@pytest.fixture
def compare(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    from comparison.comparing import compare
    from comparison.running import Runner

    def run(source):
        (tmp_path / "t.py").write_text(source)
        command = [sys.executable, "-m", "pytest"]
        variables = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        anycl, pyopencl = (
            Runner(command, tmp_path, tmp_path / package, variables | {"PACKAGE": package})
            for package in ("anycl", "pyopencl")
        )
        tests = pyopencl.collect(["t.py"])
        return compare(anycl, pyopencl, "t.py", tests, ["t.py::test_fails_on_purpose"])

    return run


def faults_of(result):
    return {test.removeprefix("t.py::test_"): result.on_anycl[test] for test in result.faults}


def test_what_goes_wrong_on_anycl_alone_is_a_fault(compare):
    result = compare(SUITE)
    assert faults_of(result) == {
        "crashes": "crashed",
        "fails": "failed",
        "skips": "skipped",
        "skips_in_place_of_failing": "skipped",
        "xfails": "xfailed",
        "case[2]": "failed",
        "case[3]": "missing",
        "teardown": "failed",
        "(the process)": "crashed",
    }
    assert result.on_purpose == ["t.py::test_fails_on_purpose"]


def test_a_file_that_anycl_cannot_collect_is_missing(compare):
    result = compare("import os\nassert os.environ['PACKAGE'] != 'anycl'\ndef test_it(): pass")
    assert faults_of(result)["it"] == "missing"
