"""Writes one call of a kernel as a standalone program, for a bug report."""

from __future__ import annotations

import base64
import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from anycl import _core
from anycl._runtime.copies import enqueue_copy
from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import WaitList, wait_for_events
from anycl._runtime.host_arrays import Shape, to_tuple
from anycl._runtime.images import Image, Sampler
from anycl._runtime.memory import MemoryObjectHolder, Pipe
from anycl._runtime.svm import SVMPointer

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


def _expression(value: Any, buffers: list[MemoryObjectHolder]) -> str:
    """Returns Python source for an argument.

    A buffer is added to `buffers`, unless it is there already.
    """
    if isinstance(value, _core.BaseData):
        value = value.data
    if isinstance(value, Image | Pipe | Sampler | SVMPointer | CommandQueue):
        raise TypeError(f"capture_call cannot save an argument of type {type(value).__name__}")
    if isinstance(value, MemoryObjectHolder):
        if value not in buffers:
            buffers.append(value)
        return f"buffers[{buffers.index(value)}]"
    if isinstance(value, _core.LocalMemory):
        return f"cl.LocalMemory({value.size})"
    if isinstance(value, np.integer | np.floating):
        value = value.item()
    if isinstance(value, float):
        return f"float({str(value)!r})"
    return repr(value if value is None or isinstance(value, int) else bytes(memoryview(value)))


def _dtype(value: object, declared: np.dtype[Any] | None) -> str | None:
    """Returns the dtype name that restores the type of a saved scalar, or None."""
    if isinstance(value, int | float | np.integer | np.floating) and declared is not None:
        return declared.name
    return value.dtype.name if isinstance(value, np.integer | np.floating) else None


def _content(queue: CommandQueue, buffer: MemoryObjectHolder) -> str:
    content = bytearray(buffer.size)
    enqueue_copy(queue, content, buffer)
    packed = base64.b85encode(zlib.compress(content))
    return f"cl.Buffer(context, flags, hostbuf=unpack({packed!r}))"


def write_program(
    name: str,
    source: str,
    options: str,
    scalar_dtypes: Sequence[np.dtype[Any] | None],
    /,
    output_file: str | os.PathLike[str] | TextIO,
    queue: CommandQueue,
    g_size: Shape,
    l_size: Shape | None,
    *args: object,
    wait_for: WaitList = None,
    g_times_l: bool = False,
    allow_empty_ndrange: bool = False,
    global_offset: Shape | None = None,
) -> None:
    """Writes a program that builds `source` and calls its kernel `name` with these arguments."""
    wait_for_events(wait_for or ())
    declared = scalar_dtypes or [None] * len(args)
    buffers: list[MemoryObjectHolder] = []
    sizes = [None if size is None else to_tuple(size) for size in (g_size, l_size, global_offset)]
    arguments = [repr(sizes[0]), repr(sizes[1]), *(_expression(each, buffers) for each in args)]
    arguments += [f"global_offset={sizes[2]!r}", f"g_times_l={bool(g_times_l)}"]
    text = _PROGRAM.format(
        name=name,
        source=_lines([repr(line) for line in source.splitlines(keepends=True)], 4, ""),
        options=options,
        dtypes=[_dtype(*pair) for pair in zip(args, declared, strict=True)],
        buffers=_lines([_content(queue, buffer) for buffer in buffers], 8),
        arguments=_lines(arguments, 8),
    )
    if isinstance(output_file, str | os.PathLike):
        Path(output_file).write_text(text, encoding="utf-8")
    else:
        output_file.write(text)
