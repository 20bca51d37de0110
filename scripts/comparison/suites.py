"""The suites, and the releases that they come from."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Suite:
    name: str
    version: str
    #: Patterns of the test files, relative to `folder`.
    files: tuple[str, ...]
    #: Patterns of the tests that `--short` runs, as FILE::TEST without parameters.
    short: tuple[str, ...]
    #: The folder of the sdist in which pytest runs. With None, the wheel has the tests.
    folder: str | None = "test"
    is_installed: bool = True
    needs: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    #: Tests that demand a refusal where anycl has a feature.
    fail_on_purpose: tuple[str, ...] = ()

    @property
    def requirement(self) -> str:
        return f"{self.name}=={self.version}"


def _tests(file: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{file}::*test_{name}" for name in names)


PYOPENCL = Suite(
    "pyopencl",
    "2026.1.1",
    files=("test_*.py",),
    short=(
        *_tests("test_wrapper.py", "get_info", "int_ptr", "mempool*", "*event*", "*sub_buffers"),
        *_tests("test_wrapper.py", "*buffer_rect", "global_offset", "that_python_args_fail"),
        *_tests("test_array.py", "len", "view", "reshape", "transpose", "event_management"),
        *_tests("test_algorithm.py", "elwise_kernel", "struct_reduce", "list_builder"),
    ),
    # Without Mako and SciPy, some of the tests skip.
    needs=("pytest", "mako", "scipy"),
    fail_on_purpose=(
        "test_wrapper.py::test_that_python_args_fail",
        "test_array.py::test_view_and_strides",
        "test_array.py::test_assign_different_strides",
        "test_array.py::test_slice_copy",
    ),
)

COMPYLE = Suite(
    "compyle",
    "0.9.1",
    files=tuple(
        f"compyle/tests/test_{name}.py"
        for name in ("array", "change_backend", "low_level", "parallel", "profile")
    ),
    short=_tests(
        "compyle/tests/test_parallel.py",
        "elementwise_works_with_opencl",
        "reduction_works_with_map_opencl",
        "scan_works_opencl",
    ),
    folder=".",
    # Installing it would compile an extension that only CUDA uses.
    is_installed=False,
    needs=("cython", "setuptools"),
    options=("-k", "not cython and not cuda"),
)

REIKNA = Suite(
    "reikna",
    "0.9.0",
    files=("test/**/test_*.py",),
    folder=".",
    is_installed=False,
    needs=("funcsigs",),
    short=_tests("test/test_core/test_computation.py", "nested_dummy", "*adhoc_array"),
    options=("--api=ocl", "-m", "not perf"),
)

LOOPY = Suite(
    "loopy",
    "2025.2",
    files=("test_*.py",),
    short=_tests("test_target.py", "random123", "scalar_array_take_offset", "*numpy_handling"),
    # Later releases lack methods that it calls.
    needs=("islpy==2025.2.5",),
    # These use no OpenCL, and one keeps the host's C compiler busy for over a quarter of an hour.
    options=("-k", "not (test_fuzz_expression_code_gen and ExecutableCTarget)"),
)

SILX = Suite(
    "silx",
    "3.1.3",
    files=("silx/opencl/**/test_*.py", "silx/image/test/test_medianfilter.py"),
    short=_tests("silx/opencl/test/test_kahan.py", "*"),
    folder=None,
    # Without bitshuffle its tests skip. With it they crash PoCL 3.1 at random, on both packages.
    needs=("pywavelets",),
    options=("-p", "comparison.ascent"),
)

SUITES = {suite.name: suite for suite in (PYOPENCL, COMPYLE, REIKNA, LOOPY, SILX)}
