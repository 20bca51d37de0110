"""Writes the stubs of the modules whose names come from tables. Run it after changing a table:

PYTHONPATH=build/test/python build/venv/bin/python scripts/write_stubs.py python/anycl
"""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np

import anycl._runtime.constants
import anycl._runtime.queries
from anycl import cltypes
from anycl._runtime.tables import QUERIES

HEADER = "# Written by scripts/write_stubs.py.\n"

TYPES = {
    **dict.fromkeys(("i32", "u32", "u64", "size", "pointer"), "int"),
    **dict.fromkeys(("u32s", "u64s", "sizes"), "list[int]"),
    "platform": "cl.Platform",
    "device": "cl.Device",
    "context": "cl.Context",
    "queue": "cl.CommandQueue",
    "memory": "cl.MemoryObject",
    "program": "cl.Program",
    "boolean": "bool",
    "f32": "float",
    "text": "str",
    "bytes": "bytes",
    "properties": "list[Any]",
    "devices": "list[cl.Device]",
    "name_versions": "list[cl.NameVersion]",
    "queue_families": "list[info.QueueFamily]",
    "pci_address": "info.PciAddress",
    "amd_topology": "cl.DeviceTopologyAmd",
    "image_format": "cl.ImageFormat",
}
MAY_BE_NULL = {"PARENT_DEVICE", "DEVICE_DEFAULT", "ASSOCIATED_MEMOBJECT", "BUFFER", "COMMAND_QUEUE"}


def constants() -> str:
    text = """
class _Constants:
    @classmethod
    def to_string(cls, value: int, default_format: str | None = None) -> str: ...
"""
    for name, group in sorted(vars(anycl._runtime.constants)["_CLASSES"].items()):
        text += f"\nclass {name}(_Constants):\n"
        text += "".join(f"    {member}: int\n" for member in vars(group) if member[0] != "_")
    return text


def queries() -> str:
    text = "from typing import Any\n\nimport anycl as cl\nfrom anycl._runtime import info\n"
    for name, (subject, _) in vars(anycl._runtime.queries)["MIXINS"].items():
        text += f"\nclass {name}:\n"
        for query in QUERIES[subject]:
            optional = " | None" * (query.name in MAY_BE_NULL)
            text += f"    {query.name.lower()}: {TYPES[query.type]}{optional}\n"
    return text


def vector_types() -> str:
    text = """\
import builtins
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

_Make: TypeAlias = Callable[..., np.ndarray[Any, Any]]
vec_types: dict[tuple[np.dtype[Any], builtins.int], np.dtype[Any]]
vec_type_to_scalar_and_count: dict[np.dtype[Any], tuple[np.dtype[Any], builtins.int]]
"""
    for name, value in vars(cltypes)["_define_all"]().items():
        if isinstance(value, type):
            text += f"{name} = np.{np.dtype(value).name}\n"
        else:
            text += f"{name}: {'_Make' if callable(value) else 'np.dtype[np.void]'}\n"
    return text


def stubs() -> dict[str, str]:
    texts = {
        "_runtime/constants": constants(),
        "_runtime/queries": queries(),
        "cltypes": vector_types(),
    }
    return {f"{module}.pyi": HEADER + text for module, text in texts.items()}


if __name__ == "__main__":
    for file_name, stub in stubs().items():
        (Path(sys.argv[1]) / file_name).write_text(stub)
