"""OpenCL that starts on any machine, or says exactly why not.

`import anycl as cl` replaces `import pyopencl as cl`. Importing loads no driver.
"""

from __future__ import annotations

import importlib as _importlib
import os as _os
import types as _types
import typing as _typing

from anycl import _core, _runtime
from anycl._runtime import hooks as _hooks, old_paths as _old_paths, programs as _programs
from anycl._runtime.aliasing import install_as_pyopencl
from anycl._runtime.constants import *  # noqa: F403
from anycl._runtime.copies import enqueue_copy, enqueue_copy_buffer_p2p_amd, enqueue_fill
from anycl._runtime.device_selection import choose_devices, create_some_context
from anycl._runtime.devices import (
    CommandQueue,
    Context,
    Device,
    Platform,
    get_cl_header_version,
    get_platforms,
    unload_platform_compiler,
)
from anycl._runtime.errors import (
    ArgumentTypeWarning,
    CommandQueueUsedAfterExit,
    CompilerWarning,
    Error,
    LogicError,
    LostGPUWarning,
    MemoryError,
    RepeatedKernelRetrieval,
    RuntimeError,
)
from anycl._runtime.events import (
    Event,
    NannyEvent,
    ProfilingInfoGetter,
    UserEvent,
    WaitList,
    enqueue_barrier,
    enqueue_marker,
    wait_for_events,
)
from anycl._runtime.formats import (
    DTYPE_TO_CHANNEL_TYPE,
    DTYPE_TO_CHANNEL_TYPE_NORM,
    ImageFormat,
    get_supported_image_formats,
)
from anycl._runtime.gl import (
    GLBuffer,
    GLRenderBuffer,
    GLTexture,
    enqueue_acquire_gl_objects,
    enqueue_release_gl_objects,
    get_apple_cgl_share_group,
    get_gl_context_info_khr,
    get_gl_sharing_context_properties,
    have_gl,
)
from anycl._runtime.host_arrays import HasBufferInterface
from anycl._runtime.images import (
    Image,
    ImageDescriptor,
    Sampler,
    create_image,
    enqueue_fill_image,
    image_from_array,
)
from anycl._runtime.info import DeviceTopologyAmd, NameVersion
from anycl._runtime.kernels import Kernel, LocalMemory, enqueue_nd_range_kernel
from anycl._runtime.maps import MemoryMap, enqueue_map_buffer, enqueue_map_image
from anycl._runtime.memory import (
    Buffer,
    MemoryObject,
    MemoryObjectHolder,
    Pipe,
    enqueue_fill_buffer,
    enqueue_migrate_mem_objects,
)
from anycl._runtime.programs import (
    Program,
    compiler_output,
    create_program_with_built_in_kernels,
    enable_debugging,
    link_program,
    program_kind,
)
from anycl._runtime.svm import (
    SVM,
    SVMAllocation,
    SVMMap,
    SVMPointer,
    enqueue_svm_memfill,
    enqueue_svm_migrate_mem,
)
from anycl._runtime.svm_arrays import (
    csvm_empty,
    csvm_empty_like,
    fsvm_empty,
    fsvm_empty_like,
    svm_empty,
    svm_empty_like,
)
from anycl.typing import CtxFactory
from anycl.version import VERSION, VERSION_STATUS, VERSION_TEXT

if _typing.TYPE_CHECKING:
    from anycl._runtime.profiling import Profile
    from anycl._runtime.report import Report

__version__: str = _core.__version__

_old_paths.install()

_PYPY = False
_HEADER_FOLDER = _programs.header_folder()
#: Every build gets these options, so that kernels can include the package's headers.
_DEFAULT_INCLUDE_OPTIONS = ["-I", _HEADER_FOLDER]
_programs.default_include_options = lambda: _DEFAULT_INCLUDE_OPTIONS
_csc = create_some_context


def _find_pyopencl_include_path() -> str:
    """Returns the folder of the package's OpenCL C headers, quoted for `-I` if necessary."""
    return f'"{_HEADER_FOLDER}"' if " " in _HEADER_FOLDER else _HEADER_FOLDER


def doctor() -> Report:
    """Tests every device in child processes, and says why any is missing or broken."""
    from anycl._runtime.doctor import run_doctor

    return run_doctor()


def profile() -> Profile:
    """Returns a context manager that records where the time of its block goes.

    After `with anycl.profile() as p:`, `print(p)` shows the table of `anycl trace`, a notebook
    shows `p` with a timeline, and `p.save(path)` writes that timeline for Perfetto.
    """
    from anycl._runtime.profiling import Profile

    return Profile()


def fuse(function: _typing.Callable[..., _typing.Any]) -> _typing.Callable[..., _typing.Any]:
    """Fuses a function of arrays into one kernel, so that it reads and writes memory only once.

    Most code is fused without this. Use it where nothing is deferred, or to insist on one kernel.
    The function takes arrays and numbers, and runs at each call. Its elementwise operations and a
    final reduction make the kernel. The results have the shape that they all broadcast to.
    """
    from anycl.array._fusion import fused_version

    return fused_version(function)


def __getattr__(name: str) -> _typing.Any:
    """Imports a submodule at its first use, as in `cl.array` or `cl.tools`."""
    try:
        if name.isidentifier() and not name.startswith("__"):
            return _importlib.import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{name}":
            raise
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def _publish() -> list[str]:
    """Returns the public names. Classes get the module `anycl`, for tracebacks and pickles."""
    names = {
        name: value
        for name, value in globals().items()
        if not (
            name.startswith("_") or name == "annotations" or isinstance(value, _types.ModuleType)
        )
    }
    for value in names.values():
        if isinstance(value, type):
            value.__module__ = __name__
    return sorted(names)


if not _typing.TYPE_CHECKING:  # Type checkers follow only a literal list.
    __all__ = _publish()
