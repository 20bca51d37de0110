"""`anycl sanitize` finds each planted fault of tests/layers/subject, and nothing in sound code."""

import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from comparing import IS_LONG
from tool_runs import ANYCL, SOUND_TABLES, SUBJECT, VENDOR_LAYER, Tools, only_long, words_of

SOURCES = Path(__file__).parents[1] / "layers/subject"
#: The bytes in the buffer that the subject overruns.
SIZE = 4004
FIELDS = set("id severity summary evidence fix kernel argument offset place count".split())

needs_oclgrind = pytest.mark.skipif(not shutil.which("oclgrind"), reason="there is no Oclgrind")


@pytest.fixture
def tools(driver):
    return Tools(driver)


def the_error(run, id):
    """The run's only finding, which alone has made it fail."""
    assert (run.ids, run.status, run.report["ok"]) == ([id], 1, False), run.errors
    [finding] = run.findings
    assert finding.keys() >= FIELDS and finding["severity"] == "error"
    assert id in run.errors
    return finding


def assert_clean(run):
    assert (run.findings, run.status, run.report["ok"]) == ([], 0, True), run.errors


def unchecked(run):
    return " ".join(run.report["unchecked"])


@pytest.mark.short
def test_a_write_past_a_buffer_is_found_and_its_twin_is_clean(tools):
    run = tools.sanitize("write-past")
    finding = the_error(run, "buffer-overrun")
    assert (finding["kernel"], finding["argument"], finding["offset"]) == ("poke", "target", SIZE)
    assert (finding["count"], run.report["launches"]) == (1, 1)
    assert run.report.keys() >= {"schema", "anycl_version"}
    assert run.output == "write-past: done\n"
    assert "poke" in run.errors and "target" in run.errors and finding["fix"]
    assert_clean(tools.sanitize("write-past", "sound"))


@pytest.mark.parametrize(
    ("scenario", "kernel", "argument", "offset", "count"),
    [
        ("write-before", "poke", "target", -4, 1),
        ("write-far-past", "poke", "target", SIZE + 4092, 1),
        only_long("write-far-before", "poke", "target", -4096, 1),
        ("write-past-five-times", "poke", "target", SIZE, 5),
        # The program never reads this buffer, and only waits at its end.
        ("rounded-up-size", "set", "out", SIZE, 1),
    ],
)
def test_an_overrun_is_located(tools, scenario, kernel, argument, offset, count):
    finding = the_error(tools.sanitize(scenario), "buffer-overrun")
    located = [finding[key] for key in ("kernel", "argument", "offset", "count")]
    assert located == [kernel, argument, offset, count]


@pytest.mark.parametrize(
    ("scenario", "id", "kernels"),
    [
        ("race-transfers", "command-race", {None}),
        ("race-kernel-read", "command-race", {"set"}),
        ("race-out-of-order", "command-race", {"set"}),
        ("race-kernels", "command-race", {"set", "increment"}),
        ("race-sub-buffers", "command-race", {None}),
        ("launch-on-mapped", "launch-on-mapped-buffer", {"set"}),
        ("change-host-memory", "host-memory-changed", {None}),
    ],
)
def test_a_race_is_found(tools, scenario, id, kernels):
    assert the_error(tools.sanitize(scenario), id)["kernel"] in kernels


@pytest.mark.parametrize(
    ("scenario", "kernel", "argument"),
    [("download-unwritten", None, None), ("launch-on-unwritten", "increment", "from")],
)
def test_reading_an_unwritten_buffer_is_found(tools, scenario, kernel, argument):
    run = tools.sanitize(scenario)
    assert run.ids == ["unwritten-read"], run.errors
    [finding] = run.findings
    assert (finding["kernel"], finding["argument"]) == (kernel, argument)
    assert run.status == (finding["severity"] == "error")


@pytest.mark.parametrize(
    ("scenario", "function"),
    [("released-buffer", "clGetMemObjectInfo"), ("released-event", "clGetEventInfo")],
)
def test_use_after_release_is_found_even_if_the_driver_then_crashes(tools, scenario, function):
    assert function in words_of(tools.sanitize(scenario).finding("use-after-release"))


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        ("read-too-much", ["clEnqueueReadBuffer", "5,?000", "4,?096"]),
        ("huge-group", ["clEnqueueNDRangeKernel", "1,?048,?576"]),
        ("missing-argument", ["CL_INVALID_KERNEL_ARGS", "value"]),
        ("argument-size", ["CL_INVALID_ARG_SIZE", "value", "8"]),
    ],
)
def test_a_refused_command_or_argument_is_an_error_that_names_the_rule(tools, scenario, words):
    run = tools.sanitize(scenario)
    if run.status == 3:
        assert tools.run(SUBJECT, scenario).status == 3
        pytest.skip("this driver accepts the call")
    text = words_of(the_error(run, "call-failed"))
    assert [word for word in words if not re.search(rf"\b{word}\b", text)] == [], text


@pytest.mark.parametrize(
    ("scenario", "word"),
    [
        ("empty-buffer", "CL_INVALID_BUFFER_SIZE"),
        ("bad-source", "clBuildProgram"),
        ("hostile-name", "CL_INVALID_KERNEL_NAME"),
    ],
)
def test_a_failed_creation_or_build_is_a_warning(tools, scenario, word):
    run = tools.sanitize(scenario)
    assert (run.ids, run.status) == (["call-failed"], 0), run.errors
    assert run.findings[0]["severity"] == "warning" and word in words_of(run.findings[0])
    assert "\x1b" not in run.errors


def test_a_second_release_is_found_and_does_no_harm(tools):
    finding = the_error(tools.sanitize("released-twice"), "use-after-release")
    assert "clReleaseMemObject" in finding["summary"]


def test_a_leak_is_a_note(tools):
    run = tools.sanitize("leak")
    assert (run.ids, run.status, run.report["ok"]) == (["object-leak"], 0, True), run.errors
    assert run.findings[0]["severity"] == "note"


@pytest.mark.parametrize("table", ["faults", *SOUND_TABLES])
def test_sound_programs_are_clean_and_see_no_difference(tools, table):
    if table == "objects" and os.environ.get("ANYCL_TEST_DRIVER_NAME") == "oclgrind":
        pytest.skip("its sub-buffers break two rules of the specification that guarded ones keep")
    run = tools.check_unchanged("sanitize", table)
    # One scenario shows that the driver still refuses these.
    refusals = [each for each in run.findings if each["summary"].startswith("clCreateSubBuffer")]
    assert bool(refusals) == (table == "objects")
    run.report["findings"] = [each for each in run.findings if each not in refusals]
    assert_clean(run)
    # Silence is worth nothing if a function has turned the checks off.
    assert not re.search(r"\bcl[A-Z]\w+(KHR|EXT|INTEL|ACME)\b", unchecked(run))


@pytest.mark.parametrize("scenario", ["command-buffer", "unified-memory", "shared-virtual-memory"])
def test_work_done_through_an_extension_raises_no_alarm(tools, scenario):
    assert_clean(tools.check_unchanged("sanitize", scenario))


def test_an_unknown_function_silences_only_the_checks_that_it_could_fool(tools):
    scenarios = "unknown-function", "race-transfers", "download-unwritten", "rounded-up-size"
    run = tools.sanitize(*scenarios, OPENCL_LAYERS=str(VENDOR_LAYER))
    the_error(run, "buffer-overrun")
    assert "clWaitForQueueACME" in unchecked(run)


def test_a_buffer_without_guards_is_reported_as_unchecked(tools):
    run = tools.sanitize("host-pointer")
    assert_clean(run)
    assert "overrun" in unchecked(run)


def test_without_guards_the_other_checks_remain(tools):
    run = tools.sanitize("rounded-up-size", "sound", options=["--no-guards"])
    assert_clean(run)
    assert "--no-guards" in unchecked(run)
    the_error(tools.sanitize("race-kernels", options=["--no-guards"]), "command-race")


def test_random_programs_with_every_edge_are_clean(tools):
    seeds = range(1000 if IS_LONG else 20)
    assert_clean(tools.sanitize(*(f"random={seed}" for seed in seeds), "sound"))


@pytest.mark.parametrize("seed", range(100 if IS_LONG else 3))
def test_a_random_program_that_lacks_one_edge_has_one_race(tools, seed):
    assert the_error(tools.sanitize(f"random={seed}"), "command-race")["count"] == 1


def test_a_wild_write_is_blamed_on_its_kernel_and_not_on_a_neighbour(tools):
    alone = tools.run(SUBJECT, "wild-write")
    if alone.status == 0:
        pytest.skip("this driver survives the write")
    run = tools.sanitize("wild-write")
    assert run.status == alone.status and not run.report["ok"]
    assert run.finding("kernel-crash" if alone.status < 0 else "queue-died")["kernel"] == "poke"
    assert "poke" in run.errors


def test_a_dead_queue_is_blamed_on_its_kernel(tools):
    run = tools.sanitize("wild-write", "sound", OPENCL_LAYERS=str(VENDOR_LAYER))
    assert run.finding("queue-died")["kernel"] == "poke"
    assert run.status == 3 and "buffer-overrun" not in run.ids


@pytest.mark.parametrize("number", [signal.SIGABRT, signal.SIGKILL])
def test_a_crash_on_the_host_blames_no_kernel_and_loses_no_finding(tools, number):
    run = tools.sanitize("write-past", f"signal={number:d}")
    assert run.status == -number and "buffer-overrun" in run.ids
    assert [each for each in run.findings if each["id"] == "kernel-crash" and each["kernel"]] == []


@pytest.mark.skipif(not shutil.which("addr2line"), reason="there is no addr2line")
def test_a_finding_names_the_line_that_made_the_call(tools):
    run = tools.sanitize("read-too-much", "write-past")
    for id, call in ("call-failed", "clEnqueueReadBuffer"), ("buffer-overrun", "clEnqueueNDRange"):
        file, line = run.finding(id)["place"].rsplit(":", 1)
        assert call in (SOURCES / Path(file).name).read_text().splitlines()[int(line) - 1]


def test_in_python_a_finding_names_the_script_s_line(tools):
    script = tools.folder / 'a "script" 100%.py'
    script.write_text(
        "import anycl as cl, numpy as np\n"
        "context = cl.create_some_context(answers=['0'])\n"
        "queue = cl.CommandQueue(context)\n"
        "source = 'kernel void past(global int* out) { out[1] = 7; }'\n"
        "buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)\n"
        "cl.Program(context, source).build().past(queue, (1,), None, buffer)\n"
        "queue.finish()\n"
    )
    run = tools.under("sanitize", sys.executable, script)
    finding = run.finding("buffer-overrun")
    assert (run.status, finding["kernel"], finding["argument"]) == (1, "past", "out")
    assert finding["place"].endswith(f"{script.name}:6")


@needs_oclgrind
@pytest.mark.parametrize(
    ("scenario", "kernel", "line"),
    [("read-past", "peek", "source[index]"), only_long("write-past", "poke", "target[index]")],
)
def test_exact_finds_an_access_with_its_source_line(tools, scenario, kernel, line):
    run = tools.sanitize(scenario, options=["--exact"])
    finding = run.finding("invalid-access")
    assert (run.status, finding["severity"], finding["kernel"]) == (1, "error", kernel)
    assert line in "\n".join(finding["evidence"])
    assert_clean(tools.sanitize(scenario, "sound", options=["--exact"]))


def test_a_program_s_own_failure_outranks_a_finding(tools):
    run = tools.sanitize("write-past", "exit=5")
    assert run.status == 5 and "buffer-overrun" in run.ids


def test_a_fault_in_a_child_counts_although_the_parent_succeeds(tools):
    script = '"$0" write-past; "$0" race-transfers; true'
    run = tools.under("sanitize", "sh", "-c", script, SUBJECT)
    assert (run.status, sorted(run.ids)) == (1, ["buffer-overrun", "command-race"])


def test_the_report_goes_to_standard_error_without_json(tools):
    run = tools.run(ANYCL, "sanitize", "--", SUBJECT, "race-transfers")
    assert (run.status, run.output) == (1, "race-transfers: done\n")
    assert "command-race" in run.errors
