"""Helpers that the user-defined elementwise, reduction and scan kernels share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from anycl import _core
from anycl._runtime.devices import CommandQueue, Context, Device
from anycl._runtime.kernels import Kernel
from anycl._runtime.programs import Program
from anycl.array import Array
from anycl.compyte.dtypes import dtype_to_ctype
from anycl.tools import Argument, DtypedArgument, VectorArg, parse_arg_list

Arguments: TypeAlias = str | Sequence[str | Argument]

_DOUBLE_COMPLEX = """
#if defined(cl_khr_fp64) && !defined(PYOPENCL_DEFINE_CDOUBLE)
#define PYOPENCL_DEFINE_CDOUBLE
#endif
"""
_COMPLEX_HEADER = _DOUBLE_COMPLEX + "#include <pyopencl-complex.h>\n"


@dataclass(frozen=True)
class Stage:
    """One kernel of a reduction or a scan, for programs that show its source."""

    kernel: Kernel

    @property
    def program(self) -> Program:
        return self.kernel.program

    @property
    def context(self) -> Context:
        return self.kernel.context

    @property
    def source(self) -> str:
        """The source of the program, which holds all the stages.

        It is empty for a cached binary.
        """
        return self.program.source


def stages(
    native: _core.ReductionKernel | _core.ScanKernel, context: Context, device: Device
) -> list[Stage]:
    """Builds the stages.

    Each is a new kernel object, so its arguments are separate from the engine's.
    """
    queue = CommandQueue(context, device)
    kernels = [Kernel.from_int_ptr(address) for address in native.kernels(queue)]
    return [Stage(Kernel(kernel.program, kernel.function_name)) for kernel in kernels]


def parse(arguments: Arguments) -> list[DtypedArgument]:
    parsed = parse_arg_list(arguments)
    for argument in parsed:
        if not isinstance(argument, DtypedArgument):
            raise TypeError(f"the argument {argument.name!r} is neither an array nor a value")
    return parsed


def require_text(**snippets: object) -> None:
    for name, snippet in snippets.items():
        if not isinstance(snippet, str):
            raise TypeError(f"`{name}` is OpenCL C in a str, but got {type(snippet).__name__}")


def parameters_of(arguments: Iterable[DtypedArgument]) -> list[tuple[str, str, bool, bool, Any]]:
    """Converts parsed arguments to the tuples that `_core` takes."""
    return [
        (
            dtype_to_ctype(each.dtype),
            each.name,
            isinstance(each, VectorArg),
            isinstance(each, VectorArg) and each.is_const,
            each.dtype,
        )
        for each in arguments
    ]


def preceded(preamble: str, declarations: str) -> str:
    """Returns the preamble after `declarations`, with its lines still counted from 1."""
    return f'{declarations}\n#line 1 "<preamble>"\n{preamble}'


def with_headers(preamble: str, dtypes: Iterable[np.dtype[Any]], code: str = "") -> str:
    """Returns the preamble after the headers that the dtypes and `code` need.

    A preprocessor directive keeps a kernel off the fast path, so none is added without a need.
    """
    codes = {dtype.char for dtype in dtypes}
    uses_complex = re.search(r"\bc(float|double)_", code) and not re.search(
        r"\bc(float|double)_t\s*;", preamble
    )
    if codes & {"F", "D"} or uses_complex:
        return preceded(preamble, _COMPLEX_HEADER)
    if "d" in codes and re.search(r"\binclude\b", preamble):
        return preceded(preamble, _DOUBLE_COMPLEX)
    return preamble


def typedefs_for(code: str, preamble: str, **types: np.dtype[Any]) -> str:
    """Returns typedefs for the `types` that `code` uses and the preamble does not define."""
    return "".join(
        f"\ntypedef {dtype_to_ctype(dtype)} {name};"
        for name, dtype in types.items()
        if re.search(rf"\b{name}\b", code)
        and not re.search(rf"\b{name}\s*;|(define\s+|-D\s*){name}\b", preamble)
    )


def positions(
    arguments: Sequence[object], given_range: slice | range | None, given_slice: slice | None
) -> range | None:
    """Returns the values of `i`, or None if they are all the indices of the first array."""
    if given_slice is not None:
        if given_range is not None:
            raise TypeError("a kernel takes a range or a slice, but not both")
        first = next((each for each in arguments if isinstance(each, Array)), None)
        if first is None:
            raise TypeError("a slice refers to the first array, and there is none")
        return range(*given_slice.indices(first.size))
    if given_range is None:
        return None
    if getattr(given_range, "stop", None) is None:
        raise TypeError(f"a kernel's range is a slice with a stop, but got {given_range!r}")
    step = 1 if given_range.step is None else given_range.step
    return range(given_range.start or 0, given_range.stop, step)
