"""Saves one call of a kernel as a standalone program, for a bug report."""

from __future__ import annotations

import os
from typing import TextIO

from anycl._runtime.devices import CommandQueue
from anycl._runtime.events import WaitList
from anycl._runtime.host_arrays import Shape
from anycl._runtime.kernels import Kernel


def capture_kernel_call(
    kernel: Kernel,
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
    """Does what `Kernel.capture_call()` does. Buffers are saved as they are after `wait_for`."""
    Kernel.capture_call(
        kernel,
        output_file,
        queue,
        g_size,
        l_size,
        *args,
        wait_for=wait_for,
        g_times_l=g_times_l,
        allow_empty_ndrange=allow_empty_ndrange,
        global_offset=global_offset,
    )
