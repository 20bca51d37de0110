"""`anycl trace` and `anycl sanitize`. tests/python has the full set, on Linux."""

import json

import pytest
from wine import TREE


@pytest.fixture
def subject(windows):
    windows.pocl()
    return windows.program("layers_subject.exe", "my app", loader=False)


@pytest.fixture(params=["from the folder", "as one file"])
def either_command(windows, request):
    if request.param == "as one file":
        file = TREE / "standalone/anycl.exe"
        windows.command = windows.write("my downloads/anycl.exe", file.read_bytes())


def read_json(windows, name):
    return json.loads((windows.folder / name).read_text("utf-8"))


def launches_in(windows, name):
    events = read_json(windows, name)["traceEvents"]
    return sorted(
        each["name"] for each in events if (each["ph"], each.get("cat")) == ("X", "kernel")
    )


@pytest.mark.usefixtures("either_command")
def test_trace_counts_the_work(windows, subject):
    options = "-o", "时间 line.json", "--json", "report.json"
    result = windows.anycl("trace", *options, "--", subject, "known-work", "exit=5")
    assert (result.status, result.output) == (5, "known-work: done\n"), result.errors
    kernels = read_json(windows, "report.json")["kernels"]
    assert {each["name"]: each["count"] for each in kernels} == {"set": 3, "increment": 2}
    assert launches_in(windows, "时间 line.json") == 2 * ["increment"] + 3 * ["set"]


@pytest.mark.usefixtures("either_command")
def test_sanitize_finds_an_overrun_and_a_race(windows, subject):
    scenarios = "write-past", "race-transfers"
    result = windows.anycl("sanitize", "--json", "report.json", "--", subject, *scenarios)
    assert (result.status, result.output) == (1, "write-past: done\nrace-transfers: done\n")
    findings = {each["id"]: each for each in read_json(windows, "report.json")["findings"]}
    assert findings.keys() == {"buffer-overrun", "command-race"}
    overrun = findings["buffer-overrun"]
    assert (overrun["kernel"], overrun["argument"], overrun["offset"]) == ("poke", "target", 4004)


def test_sanitize_finds_nothing_in_sound_programs(windows, subject):
    command = subject, "ordering", "sharing", "memory-answers", "random=1", "sound"
    alone = windows.anycl("run", "--", *command)
    assert alone.output.endswith("random: done\n"), alone.errors
    result = windows.anycl("sanitize", "--json", "report.json", "--", *command)
    assert (result.status, result.output) == (0, alone.output), result.errors
    assert read_json(windows, "report.json")["findings"] == []


def test_a_crash_leaves_a_readable_timeline(windows, subject):
    segmentation_fault = "signal=11"
    result = windows.anycl("trace", "-o", "a.json", "--", subject, "known-work", segmentation_fault)
    assert result.output == "known-work: done\n"
    assert all("ph" in each for each in read_json(windows, "a.json")["traceEvents"])
