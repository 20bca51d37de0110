"""`anycl trace` on tests/layers/subject, and what both tools do as commands."""

import os
import re
import shutil
import signal
import sys
from collections import Counter, defaultdict

import pytest
from comparing import IS_LONG
from tool_runs import ANYCL, SOUND_TABLES, SUBJECT, Tools, only_long, read_json

TIMELINE = ["-o", "timeline.json"]
#: The launches of the scenario known-work.
LAUNCHES = {"set": 3, "increment": 2}

both_tools = pytest.mark.parametrize("tool", ["trace", "sanitize"])


@pytest.fixture
def tools(driver):
    return Tools(driver)


def events_in(tools, name="timeline.json"):
    return read_json(tools.folder / name)["traceEvents"]


def slices(events, category):
    return [each for each in events if each["ph"] == "X" and each.get("cat") == category]


def launches_in(events):
    return Counter(each["name"] for each in slices(events, "kernel"))


def track_of(event):
    return event["pid"], event["tid"]


def span_of(event):
    """In whole nanoseconds, so that sums are exact."""
    start = round(event["ts"] * 1000)
    return start, start + round(event["dur"] * 1000)


def check_timeline(events):
    names = {
        track_of(each): each["args"]["name"]
        for each in events
        if each["ph"] == "M" and each["name"] == "thread_name"
    }
    tracks = defaultdict(list)
    for category, kind in ("call", "thread "), ("kernel", "queue "), ("transfer", "queue "):
        for event in slices(events, category):
            assert names[track_of(event)].startswith(kind) and event["dur"] >= 0, event
            tracks[track_of(event)].append(span_of(event))
    for spans in tracks.values():
        open_ends = []
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            open_ends = [each for each in open_ends if each > start]
            assert all(end <= each for each in open_ends), "two events partly overlap"
            open_ends.append(end)

    starts, ends = ([each for each in events if each["ph"] == phase] for phase in "sf")
    assert sorted(each["id"] for each in starts) == sorted({each["id"] for each in ends})
    assert len(ends) >= len(slices(events, "kernel")) > 0
    assert all(names[track_of(each)].startswith("thread ") for each in starts)
    assert all(names[track_of(each)].startswith("queue ") for each in ends)


@pytest.mark.short
def test_the_report_and_the_timeline_count_the_work(tools):
    run = tools.trace("known-work", options=TIMELINE)
    report = run.report
    assert (run.status, run.output) == (0, "known-work: done\n"), run.errors
    assert report.keys() >= {"schema", "anycl_version", "notes"}
    assert {each["name"]: each["count"] for each in report["kernels"]} == LAUNCHES
    assert {each["kind"]: (each["count"], each["bytes"]) for each in report["transfers"]} == {
        "write": (2, 32768),
        "fill": (1, 8192),
        "copy": (1, 12288),
        "map": (1, 4096),
        "read": (1, 4096),
    }
    assert report["builds"]["count"] == 1 and report["waits"]["count"] >= 1
    assert report["peak_device_bytes"] == 32768
    assert report["failed_calls"] == [
        {"function": "clCreateBuffer", "error": "CL_INVALID_BUFFER_SIZE", "count": 2}
    ]
    for part in (*report["kernels"], *report["transfers"], report["builds"], report["waits"]):
        assert 0 <= part["seconds"] <= report["seconds"]
    assert "increment" in run.errors and "CL_INVALID_BUFFER_SIZE" in run.errors

    events = events_in(tools)
    check_timeline(events)
    assert launches_in(events) == LAUNCHES and len(slices(events, "transfer")) >= 6
    calls = Counter(each["name"] for each in slices(events, "call"))
    assert calls["clEnqueueNDRangeKernel"] == 5 and calls.total() == report["calls"]


@pytest.mark.parametrize("table", [*SOUND_TABLES, "extensions", only_long("faults")])
def test_sound_programs_see_no_difference(tools, table):
    run = tools.check_unchanged("trace", table, options=TIMELINE)
    events = events_in(tools)
    assert launches_in(events) == {each["name"]: each["count"] for each in run.report["kernels"]}
    if table != "extensions":
        check_timeline(events)


def test_commands_that_run_side_by_side_get_tracks_of_their_own(tools):
    tools.trace("overlapping-commands", options=TIMELINE)
    events = events_in(tools)
    check_timeline(events)
    assert launches_in(events) == {"set": 16}


def test_calls_are_logged_with_their_arguments(tools):
    run = tools.trace("known-work", "hostile-name", options=["--calls", *TIMELINE])
    assert run.output == "known-work: done\nhostile-name: done\n"
    creation = r"clCreateBuffer\(context=0x\w+, flags=CL_MEM_READ_ONLY, size=4096, host_ptr=NULL\)"
    assert re.search(creation + r" = 0x\w+", run.errors)
    assert re.search(r"clCreateBuffer\(.*size=0.*CL_INVALID_BUFFER_SIZE", run.errors)
    assert run.errors.count("clEnqueueNDRangeKernel(") == 5
    # The hostile name has a line break and a terminal's escape sequence.
    assert re.search(r"clCreateKernel\(.*%s%n.*CL_INVALID_KERNEL_NAME", run.errors)
    assert "\x1b" not in run.errors
    check_timeline(events_in(tools))


@pytest.mark.parametrize(
    "id", ["repeated-build", "wait-after-launch", "tiny-transfers", "device-idle"]
)
def test_a_slow_habit_is_named_and_its_twin_is_not(tools, id):
    if id == "wait-after-launch" and os.environ.get("ANYCL_TEST_DRIVER_NAME") == "oclgrind":
        pytest.skip("beside a simulated kernel, a wait costs nothing")
    run = tools.trace(id)
    assert (run.status, run.finding(id)["severity"]) == (0, "note") and run.finding(id)["fix"]
    assert id not in tools.trace(id, "sound").ids


@pytest.mark.parametrize(
    "number", [signal.SIGKILL, signal.SIGSEGV, only_long(signal.SIGABRT), only_long(signal.SIGTERM)]
)
def test_a_crash_leaves_a_readable_timeline(tools, number):
    run = tools.run(ANYCL, "trace", *TIMELINE, "--", SUBJECT, "known-work", f"signal={number:d}")
    assert run.status == -number
    events = events_in(tools)
    assert all("ph" in each for each in events)
    if number != signal.SIGKILL:
        assert launches_in(events) == LAUNCHES


def test_a_wait_that_polls_counts_once_and_with_its_time(tools):
    script = (
        "import anycl as cl\n"
        "event = cl.UserEvent(cl.create_some_context(answers=['0']))\n"
        "for _ in range(1000): event.command_execution_status\n"
        "event.set_status(0)\n"
    )
    run = tools.under("trace", sys.executable, "-c", script, options=TIMELINE)
    polls = [e for e in slices(events_in(tools), "call") if e["name"] == "clGetEventInfo"]
    assert sum(each.get("args", {}).get("polls", 1) for each in polls) >= 1000 > len(polls)
    assert run.report["waits"]["count"] == 1 and run.report["waits"]["seconds"] > 0


@pytest.mark.parametrize("redirection", ["2>&-", "2>&1 | true"])
def test_the_files_survive_a_closed_standard_error(tools, redirection):
    script = f'"$0" trace --calls -o timeline.json --json report.json "$1" known-work {redirection}'
    assert tools.run("sh", "-c", script, ANYCL, SUBJECT).status == 0
    assert all("ph" in each for each in events_in(tools))
    assert read_json(tools.folder / "report.json")["schema"] == 1


def test_a_child_gets_a_file_of_its_own(tools):
    assert tools.trace("known-work", "child", options=TIMELINE).status == 0
    [other] = tools.folder.glob("timeline.*.json")
    assert other.name.split(".")[1].isdigit()
    assert launches_in(events_in(tools)) == LAUNCHES
    assert launches_in(events_in(tools, other)) == {"set": 1, "increment": 1}


def test_under_a_script_the_first_user_of_opencl_gets_the_file(tools):
    script = '"$0" known-work; "$0" wait-list'
    assert tools.under("trace", "sh", "-c", script, SUBJECT, options=TIMELINE).status == 0
    assert launches_in(events_in(tools)) == LAUNCHES
    assert len(list(tools.folder.glob("timeline.*.json"))) == 1


def test_names_of_files_and_programs_may_hold_anything(tools):
    name = 'a "b" \\ %s {} \n é'
    program = shutil.copy(SUBJECT, tools.folder / name)
    assert tools.under("trace", program, "known-work", options=["-o", f"{name}.json"]).status == 0
    assert launches_in(events_in(tools, f"{name}.json")) == LAUNCHES


@pytest.mark.parametrize(
    ("tool", "options"), [("trace", []), ("sanitize", []), only_long("trace", TIMELINE)]
)
def test_memory_stays_bounded(tools, tool, options):
    calls = 2_000_000 if IS_LONG else 200_000

    def growth(run):
        assert run.status == 0, run.errors
        return 4096 * int(re.search(r"grew by (-?\d+)", run.output)[1])

    run = tools.under(tool, SUBJECT, f"calls={calls}", options=options)
    (tools.folder / "timeline.json").unlink(missing_ok=True)
    if tool == "trace":
        assert run.report["calls"] >= calls
    # The channel has 2 MiB, and the sanitizer remembers its last few thousand objects.
    allowance = (4 if tool == "trace" else 10) << 20
    # Some drivers grow by themselves.
    if growth(run) > allowance:
        assert growth(run) - growth(tools.run(SUBJECT, f"calls={calls}")) <= allowance


@both_tools
def test_a_program_without_opencl_keeps_its_streams_and_status(tools, tool):
    run = tools.under(tool, "sh", "-c", 'cat; echo "$0" >&2; exit 7', "--json", input=b"typed")
    assert (run.status, run.output, run.findings) == (7, "typed", [])
    assert run.errors.splitlines().count("--json") == 1


@both_tools
def test_a_missing_program_fails_as_under_run(tools, tool):
    run = tools.run(ANYCL, tool, "--", "./absent")
    assert run.status == tools.run(ANYCL, "run", "--", "./absent").status != 0
    assert run.output == "" and "absent" in run.errors


@pytest.mark.parametrize(
    ("tool", "option"), [("trace", "-o"), ("trace", "--json"), ("sanitize", "--json")]
)
def test_a_file_that_cannot_be_written_is_an_error(tools, tool, option):
    run = tools.run(ANYCL, tool, option, "absent/file.json", "--", "true")
    assert run.status > 0 and "absent/file.json" in run.errors


@both_tools
def test_a_device_that_is_not_there_fails_as_under_run(tools, tool):
    arguments = "--device", "no such device", "--", "echo", "started"
    run, plain = tools.run(ANYCL, tool, *arguments), tools.run(ANYCL, "run", *arguments)
    assert (run.status, run.output) == (plain.status, plain.output)
