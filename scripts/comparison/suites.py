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


PYOPENCL = Suite(
    "pyopencl",
    "2026.1.1",
    files=("test_*.py",),
    short=("test_enqueue_copy.py::*",),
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
    short=("compyle/tests/test_low_level.py::*",),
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
    short=("test/test_core/test_computation.py::*",),
    options=("--api=ocl", "-m", "not perf"),
)

LOOPY = Suite(
    "loopy",
    "2025.2",
    files=("test_*.py",),
    short=("test_scan.py::test_sequential_scan",),
    # Later releases lack methods that it calls.
    needs=("islpy==2025.2.5",),
)

SILX = Suite(
    "silx",
    "3.1.3",
    files=("silx/opencl/**/test_*.py", "silx/image/test/test_medianfilter.py"),
    short=("silx/opencl/test/test_addition.py::*",),
    folder=None,
    # Without bitshuffle its tests skip. With it they crash PoCL 3.1 at random, on both packages.
    needs=("pywavelets",),
    options=("-p", "comparison.ascent"),
)

SUITES = {suite.name: suite for suite in (PYOPENCL, COMPYLE, REIKNA, LOOPY, SILX)}
