"""Structured dtypes as structs of OpenCL C."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

import anycl as cl
from anycl.cltypes import vec_type_to_scalar_and_count
from anycl.compyte.dtypes import dtype_to_ctype

DType = np.dtype[Any]

_layouts: dict[tuple[object, str, DType], DType] = {}


def _is_struct(dtype: DType) -> bool:
    return dtype.names is not None and dtype not in vec_type_to_scalar_and_count


def _fields(dtype: DType) -> list[tuple[str, DType]]:
    """Returns the names and dtypes of the fields, in the order of their offsets."""
    fields: Any = dtype.fields
    return [(name, dtype[name]) for name in sorted(dtype.names or (), key=lambda n: fields[n][1])]


def _typedef(name: str, dtype: DType) -> str:
    members = "".join(
        f"  {dtype_to_ctype(field.base)} {member}{''.join(f'[{n}]' for n in field.shape)};\n"
        for member, field in _fields(dtype)
    )
    return f"typedef struct {{\n{members}}} {name};\n\n"


def declare_types(dtypes: Iterable[DType]) -> str:
    """Returns the pragmas, includes and typedefs that a kernel needs for these dtypes."""
    seen: dict[DType, None] = {}

    def visit(dtype: DType) -> None:
        if dtype not in seen:
            for _, field in _fields(dtype):
                visit(field.base)
            seen[dtype] = None

    for dtype in dtypes:
        visit(dtype.base)
    codes = {dtype.char for dtype in seen}
    lines = [
        text
        for needed_by, text in (
            ("e", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"),
            ("dD", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"),
            ("D", "#define PYOPENCL_DEFINE_CDOUBLE\n"),
            ("FD", "#include <pyopencl-complex.h>\n"),
        )
        if codes & set(needed_by)
    ]
    return "".join(lines + [_typedef(dtype_to_ctype(d), d) for d in seen if _is_struct(d)])


def _measure(device: cl.Device, name: str, dtype: DType, context: cl.Context | None) -> DType:
    """Asks the device's compiler where it puts each field."""
    fields = _fields(dtype)
    sizes = [f"sizeof({name})"]
    sizes += [f"(char *) &anycl_probe.{member} - (char *) &anycl_probe" for member, _ in fields]
    stores = "".join(f"    anycl_sizes[{i}] = {size};\n" for i, size in enumerate(sizes))
    source = (
        declare_types(field for _, field in fields)
        + _typedef(name, dtype)
        + "kernel void anycl_measure(global uint *anycl_sizes) {\n"
        + f"    {name} anycl_probe;\n{stores}}}\n"
    )
    context = context or cl.Context([device])
    queue = cl.CommandQueue(context, device)
    measured = np.empty(len(sizes), np.uint32)
    buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, measured.nbytes)
    cl.Program(context, source).build(devices=[device]).anycl_measure(queue, 1, 1, buffer)
    cl.enqueue_copy(queue, measured, buffer)
    itemsize, *offsets = measured.tolist()
    names, formats = map(list, zip(*fields, strict=True))
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": itemsize})


def match_dtype_to_c_struct(
    device: cl.Device, name: str, dtype: DTypeLike, context: cl.Context | None = None
) -> tuple[DType, str]:
    """Returns `dtype` with the padding that the device gives its fields, and the struct's typedef.

    Register the dtype that is returned, and not the one that was given. The dtypes of the fields
    must be registered already.
    """
    dtype = np.dtype(dtype)
    if not dtype.names:
        raise ValueError(f"a struct needs a dtype with fields, but got {dtype}")
    key = (device.hashable_model_and_version_identifier, name, dtype)
    if key not in _layouts:
        _layouts[key] = _measure(device, name, dtype, context)
    return _layouts[key], _typedef(name, dtype)


def dtype_to_c_struct(device: cl.Device, dtype: DTypeLike) -> str:
    """Returns the typedef of a registered struct, or "" for a scalar or vector type."""
    dtype = np.dtype(dtype)
    if not _is_struct(dtype):
        return ""
    matched, typedef = match_dtype_to_c_struct(device, dtype_to_ctype(dtype), dtype)
    if (matched.fields, matched.itemsize) != (dtype.fields, dtype.itemsize):
        raise ValueError(
            f"the device lays out {dtype} as {matched}; register the dtype that "
            "match_dtype_to_c_struct() returns"
        )
    return typedef
