"""Runs the `clGet*Info` queries, and converts the handles and records in their results."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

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
    """The position of an AMD device on the PCI bus."""

    __slots__ = ("bus", "device", "function", "type")

    def __init__(self, bus: int = 0, device: int = 0, function: int = 0) -> None:
        self.type = device_topology_type_amd.PCIE
        self.bus = bus
        self.device = device
        self.function = function

    def __repr__(self) -> str:
        return f"DeviceTopologyAmd({self.bus}, {self.device}, {self.function})"


#: Maps a result type of include/anycl/detail/types.def to the function that converts its raw value.
#: The modules that define OpenCL's objects add the entries for their classes.
CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "devices": lambda addresses: list(map(CONVERTERS["device"], addresses)),
    "name_versions": lambda rows: [NameVersion(*row) for row in rows],
    "queue_families": lambda rows: [QueueFamily(*row) for row in rows],
    "pci_address": lambda row: PciAddress(*row),
    "amd_topology": lambda row: DeviceTopologyAmd(*row[1:]),
}

# OpenCL never gives two queries the same id, even for different kinds of object.
_RESULT_TYPES = {query.id: query.type for queries in QUERIES.values() for query in queries}

HandleClass = TypeVar("HandleClass", bound=Any)


def wraps_results(result_type: str) -> Callable[[HandleClass], HandleClass]:
    """Registers the class as the wrapper of the handles that queries of this type return."""

    def register(cls: HandleClass) -> HandleClass:
        CONVERTERS[result_type] = lambda address: cls.from_int_ptr(address) if address else None
        return cls

    return register


def get_info(
    subject: _core.Subject, query: int, handle: int, device: int = 0, index: int = 0
) -> Any:
    """Returns the result of one query about the object at `handle`."""
    result = _core.get_info(subject, query, handle, device, index)
    convert = CONVERTERS.get(_RESULT_TYPES.get(query, ""))
    return convert(result) if convert else result
