"""Asking an info query, and making objects of the handles and records in the answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import anycl
from anycl import _core
from anycl._runtime.constants import device_topology_type_amd
from anycl._runtime.tables import QUERIES


class NameVersion(NamedTuple):
    version: int
    name: str


class QueueFamily(NamedTuple):
    properties: int
    capabilities: int
    queue_count: int
    name: str


class PciAddress(NamedTuple):
    domain: int
    bus: int
    device: int
    function: int


class DeviceTopologyAmd:
    """Where an AMD device sits on the PCI bus."""

    __slots__ = ("bus", "device", "function", "type")

    def __init__(self, bus: int = 0, device: int = 0, function: int = 0) -> None:
        self.type = device_topology_type_amd.PCIE
        self.bus = bus
        self.device = device
        self.function = function

    def __repr__(self) -> str:
        return f"DeviceTopologyAmd({self.bus}, {self.device}, {self.function})"


#: By the layout of an answer, the public class of the handle in it.
HANDLE_CLASSES = {
    "platform": "Platform",
    "device": "Device",
    "context": "Context",
    "queue": "CommandQueue",
    "memory": "MemoryObject",
    "program": "Program",
}


def _handle(class_name: str) -> Callable[[int], Any]:
    return lambda address: getattr(anycl, class_name).from_int_ptr(address) if address else None


_BY_LAYOUT: dict[str, Callable[[Any], Any]] = {
    **{layout: _handle(name) for layout, name in HANDLE_CLASSES.items()},
    "devices": lambda addresses: [anycl.Device.from_int_ptr(each) for each in addresses],
    "name_versions": lambda rows: [NameVersion(*row) for row in rows],
    "queue_families": lambda rows: [QueueFamily(*row) for row in rows],
    "pci_address": lambda row: PciAddress(*row),
    "amd_topology": lambda row: DeviceTopologyAmd(*row[1:]),
    "image_format": lambda row: anycl.ImageFormat(*row),
}

# OpenCL gives no id to two queries, whatever their subjects.
_BY_QUERY = {
    query.id: _BY_LAYOUT[query.type]
    for queries in QUERIES.values()
    for query in queries
    if query.type in _BY_LAYOUT
}


def get_info(
    subject: _core.Subject, query: int, handle: int, device: int = 0, index: int = 0
) -> Any:
    answer = _core.get_info(subject, query, handle, device, index)
    convert = _BY_QUERY.get(query)
    return convert(answer) if convert else answer
