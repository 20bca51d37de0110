"""Reports what a device can do, and estimates its hardware parameters."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from math import prod

import numpy as np

import anycl as cl
from anycl import _core
from anycl._runtime import programs as _programs
from anycl._runtime.errors import warn
from anycl._runtime.host_arrays import contiguous_strides


class CLCharacterizationWarning(UserWarning):
    """A result is only a guess."""


def _has(dev: cl.Device, extension: str) -> bool:
    return extension in dev.extensions.split()


def has_double_support(dev: cl.Device) -> bool:
    """Returns whether the device has double precision (cl_khr_fp64)."""
    return _has(dev, "cl_khr_fp64")


def has_amd_double_support(dev: cl.Device) -> bool:
    """Returns whether the device has AMD's partial double precision (cl_amd_fp64)."""
    return _has(dev, "cl_amd_fp64")


def _has_svm(dev: cl.Device, capabilities: int) -> bool:
    try:
        return dev.svm_capabilities & capabilities == capabilities
    except cl.LogicError:  # The query came with OpenCL 2.0.
        return False


_SVM = cl.device_svm_capabilities


def has_coarse_grain_buffer_svm(dev: cl.Device) -> bool:
    """Returns whether the device supports coarse-grained buffer SVM."""
    return _has_svm(dev, _SVM.COARSE_GRAIN_BUFFER)


def has_fine_grain_buffer_svm(dev: cl.Device) -> bool:
    """Returns whether the device supports fine-grained buffer SVM."""
    return _has_svm(dev, _SVM.FINE_GRAIN_BUFFER)


def has_fine_grain_buffer_svm_atomics(dev: cl.Device) -> bool:
    """Returns whether the device supports fine-grained buffer SVM with atomics."""
    return _has_svm(dev, _SVM.FINE_GRAIN_BUFFER | _SVM.ATOMICS)


def has_fine_grain_system_svm(dev: cl.Device) -> bool:
    """Returns whether the device supports fine-grained system SVM."""
    return _has_svm(dev, _SVM.FINE_GRAIN_SYSTEM)


def has_fine_grain_system_svm_atomics(dev: cl.Device) -> bool:
    """Returns whether the device supports fine-grained system SVM with atomics."""
    return _has_svm(dev, _SVM.FINE_GRAIN_SYSTEM | _SVM.ATOMICS)


def has_src_build_cache(dev: cl.Device) -> bool | None:
    """Returns True if the driver caches builds on disk by itself, and None if that is not known."""
    return _core.has_own_cache(dev) or None


def _ask_has_src_build_cache(device: cl.Device) -> bool | None:
    """Looks the function up at each build, as programs patch it to force the cache on or off."""
    return has_src_build_cache(device)


_programs.driver_has_build_cache = _ask_has_src_build_cache


def get_pocl_version(
    platform: cl.Platform, fallback_value: tuple[int, int] | None = None
) -> tuple[int, int] | None:
    """Returns PoCL's version, `fallback_value` if it reports none, or None for other platforms."""
    if platform.name != "Portable Computing Language":
        return None
    match = re.search(r"pocl (\d+)\.(\d+)", platform.version, re.IGNORECASE)
    return (int(match[1]), int(match[2])) if match else fallback_value


def has_struct_arg_count_bug(dev: cl.Device, ctx: cl.Context | None = None) -> str | bool:
    """Returns the driver's name if it counts a struct as several arguments, as PoCL 0.13 does."""
    version = get_pocl_version(dev.platform)
    return "pocl" if version and version <= (0, 13) else False


def nv_compute_capability(dev: cl.Device) -> tuple[int, int] | None:
    """Returns the compute capability of an NVIDIA device, and None for any other."""
    if not _has(dev, "cl_nv_device_attribute_query"):
        return None
    return dev.compute_capability_major_nv, dev.compute_capability_minor_nv


def get_fast_inaccurate_build_options(dev: cl.Device) -> list[str]:
    """Returns the options that trade IEEE 754's guarantees for speed."""
    return ["-cl-mad-enable", "-cl-fast-relaxed-math", "-cl-no-signed-zeros"]


def reasonable_work_group_size_multiple(dev: cl.Device, ctx: cl.Context | None = None) -> int:
    """Returns the work-group size multiple that the driver prefers for a trivial kernel."""
    if nv_compute_capability(dev):
        return dev.warp_size_nv
    source = "kernel void touch(global float *x) { x[get_global_id(0)] = 0; }"
    kernel = cl.Program(ctx or cl.Context([dev]), source).build(devices=[dev]).touch
    query = cl.kernel_work_group_info.PREFERRED_WORK_GROUP_SIZE_MULTIPLE
    return int(kernel.get_work_group_info(query, dev))


def get_simd_group_size(dev: cl.Device, type_size: int) -> int | None:
    """Returns how many work-items run in lockstep, as in a warp, or None if that is not known."""
    if nv_compute_capability(dev):
        return dev.warp_size_nv
    if dev.type & cl.device_type.CPU:
        return 1
    return dev.wavefront_width_amd if _has(dev, "cl_amd_device_attribute_query") else None


def usable_local_mem_size(dev: cl.Device, nargs: int | None = None) -> int:
    """Returns the bytes of local memory that are left for a kernel with `nargs` arguments."""
    capability = nv_compute_capability(dev)
    if capability is None or capability >= (2, 0):
        return dev.local_mem_size
    # NVIDIA's first generation passes 16 bytes and up to 256 of arguments in local memory.
    return dev.local_mem_size - 16 - (256 if nargs is None else 4 * nargs)


def local_memory_access_granularity(dev: cl.Device) -> int:
    """Returns the width of a bank of local memory, in bytes."""
    return 4


def local_memory_bank_count(dev: cl.Device) -> int:
    """Returns the number of banks that local memory is interleaved over."""
    if dev.local_mem_type != cl.device_local_mem_type.LOCAL:
        raise RuntimeError(f"{dev.name!r} keeps local memory in global memory, which has no banks")
    if capability := nv_compute_capability(dev):
        return 32 if capability >= (2, 0) else 16
    if _has(dev, "cl_amd_device_attribute_query"):
        return dev.local_mem_banks_amd
    warn(f"{dev.name!r} does not report its bank count; guessing 16", CLCharacterizationWarning)
    return 16


def simultaneous_work_items_on_local_access(dev: cl.Device) -> int:
    """Returns how many work-items may conflict in one access to local memory."""
    return 1 if dev.type & cl.device_type.CPU else local_memory_bank_count(dev)


def why_not_local_access_conflict_free(
    dev: cl.Device,
    itemsize: int,
    array_shape: Sequence[int],
    array_stored_shape: Sequence[int] | None = None,
) -> tuple[int, str | None]:
    """Returns the degree of the worst bank conflict, and an explanation if it exceeds 1.

    Each work-item takes one element, in C order. `array_stored_shape` includes any padding.
    """
    banks, width = local_memory_bank_count(dev), local_memory_access_granularity(dev)
    together = simultaneous_work_items_on_local_access(dev)
    strides = contiguous_strides(itemsize, array_stored_shape or array_shape, "C")
    words = np.indices(array_shape).reshape(len(array_shape), -1).T @ strides // width
    worst, reason = 1, None
    for first in range(0, prod(array_shape), together):
        accessed = set(words[first : first + together].tolist())
        bank, count = Counter(word % banks for word in accessed).most_common(1)[0]
        if count > worst:
            worst = count
            reason = f"{count} of the {together} work-items from {first} meet in bank {bank}"
    return worst, reason
