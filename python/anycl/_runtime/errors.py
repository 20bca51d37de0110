"""The exceptions and warnings."""

from __future__ import annotations

import builtins
import sys
import warnings
from collections.abc import Sequence
from types import FrameType
from typing import TYPE_CHECKING

from anycl import _core
from anycl._runtime.constants import status_code

if TYPE_CHECKING:
    from anycl._runtime.report import Finding


class Error(Exception):
    """A failure of OpenCL, or a mistake that would have led to one.

    `code` is one of `status_code`, and `routine` the OpenCL function concerned.
    """

    code: int = status_code.INVALID_VALUE
    routine = ""
    #: The causes, if there is no platform or no device.
    findings: Sequence[Finding] = ()

    def __init__(
        self, message: str = "", code: int = status_code.INVALID_VALUE, routine: str = ""
    ) -> None:
        super().__init__(message)
        self.code = code
        self.routine = routine

    @property
    def what(self) -> str:
        """The message."""
        return str(self)


class LogicError(Error):
    """A wrong call, or no platform at all."""


class MemoryError(Error, builtins.MemoryError):
    """The device, or the process that it runs in, is out of memory."""


class RuntimeError(Error):
    """A call that was right but failed, such as a build."""


class _HostMemoryError(MemoryError, RuntimeError):
    """The driver is out of the host's memory, which PyOpenCL counts as a RuntimeError."""


class _ArrayTooLargeError(MemoryError, LogicError):
    """An array exceeds the device's largest buffer, which PyOpenCL counts as a LogicError."""


class ArgumentTypeWarning(UserWarning):
    """An array has another number type than the kernel's pointer that it was passed for."""


class CompilerWarning(UserWarning):
    """A build succeeded, and the compiler had something to say."""


class LostGPUWarning(UserWarning):
    """A GPU's driver crashed, hung or could not load, and the program goes on without it."""


class CommandQueueUsedAfterExit(UserWarning):
    """A queue was used after its `with` block."""


class RepeatedKernelRetrieval(UserWarning):
    """Never issued, since `program.name` is cheap. It exists for code that filters it."""


def error_for_code(message: str, code: int, routine: str) -> Error:
    """The exception of the class that `code` calls for."""
    if code == status_code.MEM_OBJECT_ALLOCATION_FAILURE:
        return MemoryError(message, code, routine)
    if code == status_code.OUT_OF_HOST_MEMORY:
        return _HostMemoryError(message, code, routine)
    if code == status_code.INVALID_BUFFER_SIZE and routine == "Array":
        return _ArrayTooLargeError(message, code, routine)
    if code <= status_code.INVALID_VALUE:
        return LogicError(message, code, routine)
    return (RuntimeError if code < 0 else Error)(message, code, routine)


def usage_error(routine: str, explanation: str, code: int = status_code.INVALID_VALUE) -> Error:
    """An error that is found before the driver is asked, worded like those that it reports."""
    return error_for_code(
        f"{explanation} ({routine}: CL_{status_code.to_string(code)})", code, routine
    )


def warn(message: str, category: type[Warning]) -> None:
    """Blames the nearest caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("anycl."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_of_exited_queue() -> None:
    warn("this queue is used after the end of its `with` block", CommandQueueUsedAfterExit)


def warn_of_argument(message: str) -> None:
    warn(_core.printable_lines(message), ArgumentTypeWarning)
