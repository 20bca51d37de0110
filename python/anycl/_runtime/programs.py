"""Creates, builds and links programs."""

from __future__ import annotations

import enum
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, Literal, Self, TypeAlias

from anycl import _core
from anycl._runtime import PACKAGE_FOLDER, queries
from anycl._runtime.constants import program_build_info, program_info, status_code
from anycl._runtime.devices import Context, Device, Platform
from anycl._runtime.errors import CompilerWarning, Error, warn
from anycl._runtime.handles import Handle
from anycl._runtime.host_arrays import HasBufferInterface
from anycl._runtime.info import get_info, wraps_results
from anycl._runtime.kernels import Kernel

Options: TypeAlias = str | bytes | Sequence[str | bytes] | None
CacheFolder: TypeAlias = str | os.PathLike[str] | Literal[False] | None

#: Returns the `-I` options of every build. The package replaces this with a function that reads
#: `anycl._DEFAULT_INCLUDE_OPTIONS`, because programs rebind that name.
default_include_options: Callable[[], Sequence[str]] = tuple

_debugged_platforms: set[Platform] = set()


class program_kind(enum.Enum):
    """The form that a program was created from."""

    UNKNOWN = enum.auto()
    SOURCE = enum.auto()
    BINARY = enum.auto()
    IL = enum.auto()


def is_spirv(s: object) -> bool:
    """Returns whether `s` is bytes that start with SPIR-V's magic number, in either byte order."""
    return isinstance(s, bytes) and s[:4] in (b"\x07\x23\x02\x03", b"\x03\x02\x23\x07")


def _is_on(variable: str) -> bool:
    """Reads a boolean environment variable. An invalid value counts as off, and is not an error."""
    return os.environ.get(variable, "").strip().lower() in ("1", "y", "yes", "t", "true", "on")


#: `anycl.characterize` replaces this, so that a program can patch `has_src_build_cache` there.
driver_has_build_cache: Callable[[Device], bool | None] = _core.has_own_cache


def header_folder() -> str:
    """Returns the folder of the package's OpenCL C headers, as a path that a driver can take."""
    folder = os.path.join(PACKAGE_FOLDER, "cl")
    # PoCL cuts its options at a space, even within quotes. Drivers compile in this process.
    has_proc = sys.platform == "linux" and os.path.isdir("/proc/self/fd")
    if " " in folder and has_proc and os.path.isdir(folder):
        return f"/proc/self/fd/{os.open(folder, os.O_RDONLY)}"
    return folder


def _join(options: Options) -> str:
    if isinstance(options, str | bytes):
        return os.fsdecode(options)
    words: list[str] = []
    for word in map(os.fsdecode, options or ()):
        is_path = words[-1:] == ["-I"] and not word.startswith('"')
        words.append(f'"{word}"' if is_path and " " in word else word)
    return " ".join(words)


def _all_options(context: Context, options: Options) -> str:
    parts = [
        _join(options),
        _join(default_include_options()),
        os.environ.get("PYOPENCL_BUILD_OPTIONS", ""),
    ]
    if _debugged_platforms and context.devices[0].platform in _debugged_platforms:
        parts.append("-g -cl-opt-disable")
    return " ".join(filter(None, parts))


def compiler_output(text: str) -> None:
    """Warns of a successful build's log, and shows it if PYOPENCL_COMPILER_OUTPUT is on."""
    if not _is_on("PYOPENCL_COMPILER_OUTPUT"):
        # Programs that turn warnings into errors match PyOpenCL's wording to exempt this one.
        text = (
            "Non-empty compiler output encountered. "
            "Set the environment variable PYOPENCL_COMPILER_OUTPUT=1 to see more."
        )
    warn(_core.printable_lines(text), CompilerWarning)


def enable_debugging(platform_or_context: Platform | Context) -> None:
    """From now on, builds for this platform are unoptimised and have debug information."""
    if isinstance(platform_or_context, Context):
        platform_or_context = platform_or_context.devices[0].platform
    _debugged_platforms.add(platform_or_context)


@wraps_results("program")
class Program(Handle, queries.ProgramQueries, _core.Program):
    """`Program(context, source)` from OpenCL C or SPIR-V, or `Program(context, devices, binaries)`.

    Once it is built, `program.name` gives a new Kernel with arguments of its own.
    """

    _native = _core.Program
    _subject = _core.Subject.program
    _kind = program_kind.UNKNOWN
    _source = b""
    _went_through_cache = False

    def __init__(
        self,
        arg1: Context,
        arg2: str | bytes | Sequence[Device],
        arg3: Sequence[HasBufferInterface] | None = None,
    ) -> None:
        if arg3 is not None:
            self._adopt(_core.program_from_binaries(arg1, arg2, list(arg3)))
            self._kind = program_kind.BINARY
        elif is_spirv(arg2):
            self._adopt(_core.program_from_il(arg1, _core.HostView(arg2, False)))
            self._kind = program_kind.IL
        elif isinstance(arg2, str | bytes):
            source = arg2.encode() if isinstance(arg2, str) else arg2
            self._adopt(_core.program_from_source(arg1, source))
            self._kind, self._source = program_kind.SOURCE, source
        else:
            raise TypeError(f"a program's source is str or bytes, but got {type(arg2).__name__}")

    def build(
        self,
        options: Options = None,
        devices: Sequence[Device] | None = None,
        cache_dir: CacheFolder = None,
    ) -> Self:
        """Builds the program for `devices`, by default all, and returns it.

        Unless the driver has a cache of its own, the binary is cached on disk: in `cache_dir` if
        that is given, and not at all if it is False.
        """
        text = _all_options(self.context, options)
        uses_cache = cache_dir is not False and self._gains_from_cache()
        if uses_cache or self._went_through_cache:
            try:
                folder = os.fspath(cache_dir or "")
                self._build_cached(text, devices, self._source, uses_cache, folder)
            except Error:
                # This build fails too, but it leaves the log here for get_build_info().
                if not self._went_through_cache:
                    self._build(text, devices)
                raise
            self._went_through_cache = True
        else:
            self._build(text, devices)
        self._report_logs(devices)
        return self

    def compile(
        self,
        options: Options = None,
        devices: Sequence[Device] | None = None,
        headers: Sequence[tuple[str, Program]] | None = None,
    ) -> Self:
        """Compiles the program and leaves linking to `link_program()`.

        `#include` finds `headers`.
        """
        self._compile(_all_options(self.context, options), devices, list(headers or ()))
        self._report_logs(devices)
        return self

    def _gains_from_cache(self) -> bool:
        if self._kind is not program_kind.SOURCE or not _core.may_cache():
            return False
        return not all(driver_has_build_cache(device) for device in self.devices)

    def _report_logs(self, devices: Sequence[Device] | None) -> None:
        for device in devices or self.devices:
            log = self.get_build_info(device, program_build_info.LOG).strip()
            if not _core.is_boilerplate_log(log.encode()):
                compiler_output(f"the build for {device.name!r} succeeded, and said:\n{log}")

    def get_info(self, param: int) -> Any:
        """Returns the result of a `program_info` query. Each is also a property, in lower case."""
        return self._binaries() if param == program_info.BINARIES else super().get_info(param)

    @property
    def binaries(self) -> list[bytes]:
        """The program's binary for each of its `devices`."""
        return self._binaries()

    def get_build_info(self, device: Device, param: int) -> Any:
        """Returns the result of a `program_build_info` query."""
        return get_info(_core.Subject.build, param, self._address, device.int_ptr)

    def set_specialization_constant(self, spec_id: int, buffer: HasBufferInterface) -> None:
        """Sets a constant of a SPIR-V program for its next build."""
        self._specialise(spec_id, _core.HostView(buffer, False))

    def all_kernels(self) -> list[Kernel]:
        """Returns a new Kernel for each kernel in the program."""
        return [Kernel._of_own(address) for address in _core.create_kernels(self)]

    def __getattr__(self, name: str) -> Kernel:
        if name[:2] == name[-2:] == "__" or not _core.is_initialised(self):
            raise AttributeError(name)
        try:
            return self._look_up(name)
        except Error as error:
            if error.code == status_code.INVALID_KERNEL_NAME:
                raise AttributeError(str(error)) from None
            if error.code == status_code.INVALID_PROGRAM_EXECUTABLE:
                raise AttributeError(f"there is no kernel {name!r} before build()") from None
            raise

    def _describe(self) -> str:
        return f"with {self.kernel_names.replace(';', ', ') or 'no kernel'}"


_core.speed_up_kernel_lookup(Program)


def create_program_with_built_in_kernels(
    context: Context, devices: Sequence[Device], kernel_names: str | Sequence[str]
) -> Program:
    """Returns a program of kernels that the devices list in `built_in_kernels`."""
    names = kernel_names if isinstance(kernel_names, str) else ";".join(kernel_names)
    return Program.from_int_ptr(_core.program_from_built_in_kernels(context, devices, names), False)


def link_program(
    context: Context,
    programs: Sequence[Program],
    options: Options = None,
    devices: Sequence[Device] | None = None,
) -> Program:
    """Links compiled programs of `context` into a new one."""
    if any(program.context != context for program in programs):
        raise ValueError("the programs to link belong to another context")
    return Program.from_int_ptr(_core.link(programs, _join(options), devices), False)
