"""Mixins with a property for each info query. scripts/write_stubs.py makes the stub."""

from __future__ import annotations

from operator import methodcaller

from anycl._runtime.tables import QUERIES

#: Maps each mixin to the kind of object that it queries, and the method that its properties call.
MIXINS = {
    "PlatformQueries": ("platform", "get_info"),
    "DeviceQueries": ("device", "get_info"),
    "ContextQueries": ("context", "get_info"),
    "QueueQueries": ("queue", "get_info"),
    "MemoryQueries": ("memory", "get_info"),
    "ImageQueries": ("image", "get_image_info"),
    "PipeQueries": ("pipe", "get_pipe_info"),
    "SamplerQueries": ("sampler", "get_info"),
    "ProgramQueries": ("program", "get_info"),
    "KernelQueries": ("kernel", "get_info"),
    "EventQueries": ("event", "get_info"),
    "ProfilingQueries": ("profiling", "get_info"),
}


def _make_mixin(name: str, subject: str, method: str) -> type:
    properties = {
        query.name.lower(): property(
            methodcaller(method, query.id), doc=f"The result of the query {query.name}."
        )
        for query in QUERIES[subject]
    }
    return type(name, (), {**properties, "__slots__": ()})


globals().update({name: _make_mixin(name, *rest) for name, rest in MIXINS.items()})
