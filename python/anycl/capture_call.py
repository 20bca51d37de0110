"""Writing one call of a kernel as a program of its own, for a bug report."""

from __future__ import annotations

import base64
import os
import zlib
from pathlib import Path
from typing import Any, TextIO

import numpy as np

import anycl as cl
from anycl import _core
from anycl._runtime.host_arrays import Shape, to_tuple

_PROGRAM = """\
# Repeats one call of the kernel {name}.
import base64
import zlib

import anycl as cl

SOURCE = (
{source}
)


def unpack(text):
    return zlib.decompress(base64.b85decode(text))


def main():
    context = cl.create_some_context()
    queue = cl.CommandQueue(context)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    kernel = cl.Kernel(cl.Program(context, SOURCE).build({options!r}), {name!r})
    kernel.set_scalar_arg_dtypes({dtypes!r})
    buffers = [
{buffers}
    ]
    kernel(
        queue,
{arguments}
    ).wait()
    return queue, buffers


if __name__ == "__main__":
    main()
"""


def _lines(expressions: list[str], indent: int, ending: str = ",") -> str:
    return "\n".join(" " * indent + expression + ending for expression in expressions)


def _expression(value: Any, buffers: list[cl.MemoryObjectHolder]) -> str:
    """Adds to `buffers`, in which a buffer that is passed twice stands once."""
    if isinstance(value, _core.BaseData):
        value = value.data
    if isinstance(value, cl.Image | cl.Pipe | cl.Sampler | cl.SVMPointer | cl.CommandQueue):
        raise TypeError(f"capture_call cannot save an argument of type {type(value).__name__}")
    if isinstance(value, cl.MemoryObjectHolder):
        if value not in buffers:
            buffers.append(value)
        return f"buffers[{buffers.index(value)}]"
    if isinstance(value, cl.LocalMemory):
        return f"cl.LocalMemory({value.size})"
    if isinstance(value, np.integer | np.floating):
        value = value.item()
    if isinstance(value, float):
        return f"float({str(value)!r})"
    return repr(value if value is None or isinstance(value, int) else bytes(memoryview(value)))


def _dtype(value: object, declared: np.dtype[Any] | None) -> str | None:
    """What turns the number that `_expression` writes into the caller's type again."""
    if isinstance(value, int | float | np.integer | np.floating) and declared is not None:
        return declared.name
    return value.dtype.name if isinstance(value, np.integer | np.floating) else None


def _content(queue: cl.CommandQueue, buffer: cl.MemoryObjectHolder) -> str:
    content = bytearray(buffer.size)
    cl.enqueue_copy(queue, content, buffer)
    packed = base64.b85encode(zlib.compress(content))
    return f"cl.Buffer(context, flags, hostbuf=unpack({packed!r}))"


def capture_kernel_call(
    kernel: cl.Kernel,
    output_file: str | os.PathLike[str] | TextIO,
    queue: cl.CommandQueue,
    g_size: Shape,
    l_size: Shape | None,
    *args: object,
    wait_for: cl.WaitList = None,
    g_times_l: bool = False,
    allow_empty_ndrange: bool = False,
    global_offset: Shape | None = None,
) -> None:
    """See `Kernel.capture_call()`. Buffers are saved as they are after `wait_for`."""
    program = kernel.program
    if not program.source:
        raise ValueError("capture_call needs a program that was made from source")
    cl.wait_for_events(wait_for or ())
    if kernel._prepare:
        args = kernel._prepare(*args)
    declared = kernel._scalar_dtypes or [None] * len(args)
    buffers: list[cl.MemoryObjectHolder] = []
    sizes = [None if size is None else to_tuple(size) for size in (g_size, l_size, global_offset)]
    arguments = [repr(sizes[0]), repr(sizes[1]), *(_expression(each, buffers) for each in args)]
    arguments += [f"global_offset={sizes[2]!r}", f"g_times_l={bool(g_times_l)}"]
    text = _PROGRAM.format(
        name=kernel.function_name,
        source=_lines([repr(line) for line in program.source.splitlines(keepends=True)], 4, ""),
        options=program.get_build_info(queue.device, cl.program_build_info.OPTIONS),
        dtypes=[_dtype(*pair) for pair in zip(args, declared, strict=True)],
        buffers=_lines([_content(queue, buffer) for buffer in buffers], 8),
        arguments=_lines(arguments, 8),
    )
    if isinstance(output_file, str | os.PathLike):
        Path(output_file).write_text(text, encoding="utf-8")
    else:
        output_file.write(text)
