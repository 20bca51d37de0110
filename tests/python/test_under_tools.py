"""What the arrays and the program cache show to a profiler or a sanitizer."""

import pytest

START = """
import anycl.array as cla
queue = cl.CommandQueue(cl.create_some_context())
"""


@pytest.fixture
def sanitizing(tmp_path):
    """The variables that `anycl sanitize` gives its program."""
    folder = tmp_path / "findings"
    folder.mkdir()
    return {"ANYCL_SANITIZE_TO": str(folder)}


def test_a_kernels_name_tells_what_it_computes(pocl_machine, tmp_path):
    code = f"""{START}
from anycl.reduction import ReductionKernel
x = cla.to_device(queue, np.ones(8, "f"))
np.where(x > 1, x / 2, x).get()
((x - 1) ** 2).sum().get()
ReductionKernel(queue.context, "f", "0", "a + b", "x[i]", "float *x", name="mass")(x).get()
"""
    pocl_machine.run(code, POCL_CACHE_DIR=str(tmp_path / "pocl"), ANYCL_INTERPRETER="0")
    # PoCL names a kernel's machine code after its function.
    assert {path.stem for path in (tmp_path / "pocl").rglob("*.so")} == {
        "anycl_greater_divide_where",
        "anycl_subtract_square_sum",
        "anycl_user_mass",
    }


def test_an_array_has_a_buffer_of_its_own_size(pocl_machine, sanitizing):
    code = f"""{START}
for count in 1001, 1000, 1:
    cla.to_device(queue, np.ones(count + 1, "u1")).get()
    buffer = cla.empty(queue, count, "u1").data
    print(buffer.size, buffer.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT))
"""
    assert pocl_machine.run(code, **sanitizing).split("\n") == ["1001 None", "1000 None", "1 None"]


def test_a_sanitizer_gets_each_program_as_source(machine, sanitizing):
    # PoCL has a cache of its own, so anycl's would not be used.
    (machine.vendors / "oclgrind.icd").write_text("/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
    code = "import anycl as cl; cl.Program(cl.Context(), 'kernel void k() {}').build().k"

    def is_cached(**variables):
        result = machine.python("-c", code, ANYCL_LOG="1", **variables)
        assert result.returncode == 0, result.stderr
        return "using the cached program" in result.stderr

    assert [is_cached(), is_cached(), is_cached(**sanitizing)] == [False, True, False]
