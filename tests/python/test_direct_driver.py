"""The package and the tools on a driver that is no ICD, and whose handles are small numbers."""

import json
import subprocess
import sys

import pytest
from conftest import BUILD

#: Integer arguments here equal the numbers of live and of released buffers.
PROGRAM = """
import anycl as cl, numpy as np
queue = cl.CommandQueue(cl.create_some_context())
source = "kernel void put(global long* out, long at) { out[at] = at; }"
put = cl.Program(queue.context, source).build().put
out, gone = (cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 8 * 16) for _ in range(2))
gone.release()
for at in range(COUNT):
    put(queue, (1,), None, out, np.int64(at))
result = np.empty(16, np.int64)
cl.enqueue_copy(queue, result, out)
print(queue.device.platform.int_ptr, result.sum())
"""


@pytest.fixture
def direct(machine):
    (machine.vendors / "stand-in.icd").write_text(str(BUILD / "tests/direct/libdirect_driver.so"))
    return machine


def under_tool(machine, tool, count):
    report = machine.folder / "report.json"
    command = [BUILD / "bin/anycl", tool, "--json", report, "--", sys.executable, "-c"]
    result = subprocess.run(
        [*command, PROGRAM.replace("COUNT", str(count))],
        env=machine.environment,
        capture_output=True,
        text=True,
        timeout=400,
    )
    assert result.stdout.split() == [str(0x7FFF0000), "120"], result.stderr
    return json.loads(report.read_text())


def test_objects_of_two_types_differ_though_their_numbers_are_equal(direct):
    direct.run("""
        context = cl.create_some_context()
        queue = cl.CommandQueue(context)
        assert context.int_ptr == queue.int_ptr == 1 and context != queue
        assert cl.Context.from_int_ptr(1) == queue.context
    """)


def test_the_sanitizer_takes_no_integer_for_a_buffer_and_still_finds_an_overrun(direct):
    def errors(count):
        findings = under_tool(direct, "sanitize", count)["findings"]
        return [each["id"] for each in findings if each["severity"] != "note"]

    assert errors(16) == []
    assert errors(17) == ["buffer-overrun"]


def test_the_tracer_counts_its_launches(direct):
    (kernel,) = under_tool(direct, "trace", 16)["kernels"]
    assert (kernel["name"], kernel["count"]) == ("put", 16)


def test_what_is_set_aside_is_told(direct):
    direct.add_real("pocl")
    result = direct.python("-c", "import anycl; anycl.create_some_context(answers=['direct'])")
    assert "ANYCL_DEVICES=1 chooses it instead" in result.stderr

    failing_gpu = {"DIRECT_TYPE": "gpu", "DIRECT_FAULT": "build"}
    result = direct.python("-c", "import anycl; anycl.get_platforms()", **failing_gpu)
    assert "a GPU is left out: set the platform Direct aside" in result.stderr


@pytest.mark.parametrize("groups", ["one", "by-kernel"])
def test_fourier_transforms_need_no_work_groups(direct, groups):
    lengths = [1, 6, 7, 16] if groups == "one" else [64]
    code = f"""
        import anycl.numpy as anp
        rng = np.random.default_rng(19)
        for n in {lengths}:
            real = rng.standard_normal((2, n, 3), np.float32)
            noise = real + 1j * rng.standard_normal((2, n, 3), np.float32)
            for name, host in dict(fft=noise, ifft=noise, rfft=real, irfft=noise).items():
                got = getattr(anp.fft, name)(anp.asarray(host), n, axis=1).get()
                exact = getattr(np.fft, name)(host, n, axis=1)
                assert got.shape == exact.shape and np.allclose(got, exact, atol=1e-4), (name, n)
    """
    direct.run(code, ANYCL_KERNEL_VARIANT="gpu", DIRECT_GROUPS=groups)
