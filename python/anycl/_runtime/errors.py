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
    """An OpenCL call failed, or a call was refused because it would have failed.

    `code` is one of `status_code`, and `routine` is the name of the OpenCL function.
    """

    code: int = status_code.INVALID_VALUE
    routine = ""
    #: If there is no platform or no device, these findings give the causes.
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
    """A call was invalid, or there is no platform at all."""


class MemoryError(Error, builtins.MemoryError):
    """The device, or the process that it runs in, is out of memory."""


class RuntimeError(Error):
    """A valid call failed, such as a build."""


class _HostMemoryError(MemoryError, RuntimeError):
    """The driver is out of host memory, which PyOpenCL counts as a RuntimeError."""


class _ArrayTooLargeError(MemoryError, LogicError):
    """An array exceeds the device's largest buffer, which PyOpenCL counts as a LogicError."""


class ArgumentTypeWarning(UserWarning):
    """An array's dtype differs from the element type of the kernel's pointer parameter."""


class CompilerWarning(UserWarning):
    """A build succeeded, but its log is not empty."""


class LostGPUWarning(UserWarning):
    """A GPU's driver crashed, hung or could not load, and the program goes on without it."""


class CommandQueueUsedAfterExit(UserWarning):
    """A queue was used after its `with` block."""


class RepeatedKernelRetrieval(UserWarning):
    """anycl never issues this, since `program.name` is cheap.

    It exists for code that filters it.
    """


def error_for_code(message: str, code: int, routine: str) -> Error:
    """Returns an exception of the class that PyOpenCL uses for the status `code`."""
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
    """Returns an error that anycl detects itself, worded like the errors from a driver."""
    return error_for_code(
        f"{explanation} ({routine}: CL_{status_code.to_string(code)})", code, routine
    )


def warn(message: str, category: type[Warning]) -> None:
    """Issues a warning that points at the nearest caller outside the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("anycl."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def warn_of_exited_queue() -> None:
    warn("this queue is used after the end of its `with` block", CommandQueueUsedAfterExit)


def warn_of_argument(message: str) -> None:
    warn(_core.printable_lines(message), ArgumentTypeWarning)
