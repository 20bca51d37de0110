"""Reads the C++ tables of queries and constants, and spells their names as PyOpenCL does."""

from __future__ import annotations

from anycl import _core


class Query:
    """One info query, such as "MAX_COMPUTE_UNITS", with its result type from types.def."""

    def __init__(self, name: str, id: int, type: str) -> None:
        self.name = name
        self.id = id
        self.type = type


def _read(subject: str, prefix: str, shorter: str = "CL_") -> list[Query]:
    return [
        Query(name.removeprefix(prefix).removeprefix(shorter).removeprefix("CL_"), number, layout)
        for name, number, layout in _core.queries(_core.Subject[subject])
    ]


#: The queries of each kind of object, keyed by the name of its `_core.Subject`.
QUERIES = {
    "platform": _read("platform", "CL_PLATFORM_"),
    "device": _read("device", "CL_DEVICE_"),
    "context": _read("context", "CL_CONTEXT_"),
    "queue": _read("queue", "CL_QUEUE_"),
    "memory": _read("memory", "CL_MEM_"),
    "image": _read("image", "CL_IMAGE_"),
    "pipe": _read("pipe", "CL_PIPE_"),
    "sampler": _read("sampler", "CL_SAMPLER_"),
    "program": _read("program", "CL_PROGRAM_"),
    "build": _read("build", "CL_PROGRAM_BUILD_", "CL_PROGRAM_"),
    "kernel": _read("kernel", "CL_KERNEL_"),
    "argument": _read("argument", "CL_KERNEL_ARG_"),
    "work_group": _read("work_group", "CL_KERNEL_"),
    "event": _read("event", "CL_EVENT_"),
    "profiling": _read("profiling", "CL_PROFILING_COMMAND_"),
}


def query_ids(subject: str) -> dict[str, int]:
    return {query.name: query.id for query in QUERIES[subject]}


def constants(group: str, prefix: str = "") -> dict[str, int]:
    return {name.removeprefix(prefix): value for name, value in _core.constants(group).items()}


def status_codes() -> dict[str, int]:
    return {name.removeprefix("CL_"): code for name, code in _core.error_codes().items()}
