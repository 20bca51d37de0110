"""Builds programs through the disk cache. `Program.build()` does this by itself."""

from __future__ import annotations

from collections.abc import Sequence

from anycl._runtime.devices import Context, Device
from anycl._runtime.programs import CacheFolder, Program


def create_built_program_from_source_cached(
    ctx: Context,
    src: str | bytes,
    options_bytes: bytes,
    devices: Sequence[Device] | None = None,
    cache_dir: CacheFolder = None,
    include_path: Sequence[str] | None = None,
) -> Program:
    """Returns `Program(ctx, src).build(...)`, with `include_path` as `-I` options."""
    includes = [word for folder in include_path or () for word in ("-I", folder)]
    return Program(ctx, src).build([options_bytes, *includes], devices, cache_dir)
