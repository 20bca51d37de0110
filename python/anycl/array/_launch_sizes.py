"""Launch sizes for dependants' own elementwise kernels."""

from __future__ import annotations

from anycl._runtime.devices import Device

_GROUP_SIZE = 128
#: This many groups hide the latency of a GPU's memory.
_GROUPS_PER_COMPUTE_UNIT = 32


def splay(
    device: Device, n: int, kernel_specific_max_wg_size: int | None = None
) -> tuple[tuple[int], tuple[int]]:
    """Returns the global and local size for a grid-stride loop over `n` elements."""
    limits = device.max_work_group_size, device.max_work_item_sizes[0]
    group_size = min(_GROUP_SIZE, *limits, kernel_specific_max_wg_size or _GROUP_SIZE)
    groups = min(-(-n // group_size), device.max_compute_units * _GROUPS_PER_COMPUTE_UNIT)
    return (max(groups, 1) * group_size,), (group_size,)
