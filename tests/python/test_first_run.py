"""What a script compiles on PoCL in its first runs, and how it ends during a background build."""

import pytest

START = """
import os, sys
import anycl as cl, anycl.array as cla, numpy as np
queue = cl.CommandQueue(cl.create_some_context())
host = np.arange(4096, dtype="f")
x = cla.to_device(queue, host)
"""

SMALL_WORK = f"""{START}
assert np.array_equal(np.where(x > 9, x * x, -x).get(), np.where(host > 9, host * host, -host))
assert np.array_equal((x[::2] + x[1::2]).astype("i8").get(), host[::2] + host[1::2])
"""


def test_small_work_needs_one_binary_until_it_keeps_coming_back(pocl_machine, tmp_path):
    def binaries_after(code, **variables):
        result = pocl_machine.python("-c", code, POCL_CACHE_DIR=str(tmp_path / "pocl"), **variables)
        assert result.returncode == 0, result.stderr
        return sorted(path.stem for path in (tmp_path / "pocl").rglob("*.so"))

    assert binaries_after(SMALL_WORK) == ["anycl_interpreter"]
    assert binaries_after(SMALL_WORK) == ["anycl_interpreter"]
    # The third run asks PoCL for the binary, which is a second compilation.
    assert binaries_after(SMALL_WORK) == ["anycl_interpreter"] * 2


def test_a_later_run_takes_a_special_kernel_at_once(pocl_machine):
    code = f"{START}assert (x + x).get()[5] == 10"
    first = pocl_machine.python("-c", code, ANYCL_INTERPRETER="0")
    second = pocl_machine.python("-c", code, ANYCL_LOG="1")
    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    # The interpreter has never been built for this machine's cache.
    assert "building the program" not in second.stderr


@pytest.mark.parametrize(
    "ending",
    [
        "sys.exit(7)",
        "del x, queue; cla.zeros(cl.CommandQueue(cl.create_some_context()), 1, 'f'); sys.exit(7)",
        "sys.exit(os.waitstatus_to_exitcode(os.wait()[1]) if os.fork() else 7)",
    ],
)
def test_a_process_ends_cleanly_during_a_background_build(pocl_machine, ending):
    # The background thread writes to the log as it starts the build.
    code = f"""{START}
x = cla.zeros(queue, 1 << 19, "f")
(x + 1).get()
size = os.path.getsize("log")
while os.path.getsize("log") == size:
    x += 1
    x.finish()
{ending}"""
    prefix = "import os; os.dup2(os.open('log', os.O_WRONLY | os.O_CREAT), 2)\n"
    result = pocl_machine.python("-c", prefix + code, ANYCL_LOG="1")
    assert result.returncode == 7, (pocl_machine.folder / "log").read_text()
