"""What the kernels that users define have in common."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np

from anycl import _core
from anycl.compyte.dtypes import dtype_to_ctype
from anycl.tools._arguments import Argument, DtypedArgument, VectorArg, parse_arg_list

Arguments: TypeAlias = str | Sequence[str | Argument]

_COMPLEX_HEADER = """
#ifdef cl_khr_fp64
#ifndef PYOPENCL_DEFINE_CDOUBLE
#define PYOPENCL_DEFINE_CDOUBLE
#endif
#endif
#include <pyopencl-complex.h>
"""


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


def parameters_of(arguments: Iterable[DtypedArgument]) -> list[tuple[str, str, bool, Any]]:
    """As the compiled module takes them."""
    return [
        (dtype_to_ctype(each.dtype), each.name, isinstance(each, VectorArg), each.dtype)
        for each in arguments
    ]


def with_headers(preamble: str, dtypes: Iterable[np.dtype[Any]]) -> str:
    """The preamble, after what the dtypes need."""
    needs_complex = any(dtype.kind == "c" for dtype in dtypes)
    return _COMPLEX_HEADER + preamble if needs_complex else preamble


def positions(
    arguments: Sequence[object], given_range: slice | range | None, given_slice: slice | None
) -> range | None:
    """The values of `i`, if they are not simply those of the first array."""
    if given_slice is not None:
        if given_range is not None:
            raise TypeError("a kernel takes a range or a slice, but not both")
        first = next((each for each in arguments if isinstance(each, _core.Array)), None)
        if first is None:
            raise TypeError("a slice refers to the first array, and there is none")
        return range(*given_slice.indices(first.size))
    if given_range is None:
        return None
    if getattr(given_range, "stop", None) is None:
        raise TypeError(f"a kernel's range is a slice with a stop, but got {given_range!r}")
    step = 1 if given_range.step is None else given_range.step
    return range(given_range.start or 0, given_range.stop, step)
