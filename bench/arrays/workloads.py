"""The work that is timed. Each result is first checked against NumPy's."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from libraries import Call, NumPy, expression


@dataclass
class Workload:
    name: str
    call: Call | None
    expected: Call
    #: If false, the time is the host's for issuing the call.
    waits: bool = True
    tolerance: float = 1e-4
    summary: Callable[[Any], Any] = lambda result: result


def _inputs(size: int) -> dict[str, Any]:
    random = np.random.default_rng(1)
    x, y, z = (random.random(size, dtype=np.float32) for _ in range(3))
    keys = random.integers(0, 2**32, size, dtype=np.uint32)
    return {"x": x, "y": y, "z": z, "keys": keys, "counts": (keys & 7).astype(np.int32)}


def _small(library: NumPy, host: dict[str, Any]) -> Iterator[Workload]:
    first, second = host["x"][:256], host["y"][:256]
    a, b = library.undeferred(library.put(first)), library.put(second)
    yield Workload("small a + b", lambda: a + b, lambda: first + second, False)
    yield Workload("small sum", library.sum(a), first.sum, False)
    yield Workload("slice", lambda: a[8:72], lambda: first[8:72], False)


def _main(library: NumPy, host: dict[str, Any]) -> Iterator[Workload]:
    x, y, z, keys, counts = map(library.put, host.values())
    floats = host["x"], host["y"], host["z"]

    def formula() -> Any:
        return expression(np.sqrt, *floats)

    def dot() -> Any:
        return (floats[0] * floats[1]).sum(dtype=np.float64)

    yield Workload("x + y", lambda: x + y, lambda: floats[0] + floats[1])
    yield Workload("expression", lambda: expression(library.sqrt, x, y, z), formula)
    yield Workload("expression, fused", library.fused(x, y, z), formula)
    yield Workload("sum", library.sum(x), lambda: floats[0].sum(dtype=np.float64), tolerance=1e-2)
    yield Workload("dot", library.dot(x, y), dot, tolerance=1e-2)
    yield Workload("int32 cumsum", library.cumsum(counts), host["counts"].cumsum, tolerance=0)
    yield Workload("uint32 sort", library.sort(keys), lambda: np.sort(host["keys"]), tolerance=0)
    yield Workload("uniform", library.uniform(x.size), lambda: 0.5, tolerance=0.1, summary=np.mean)
    yield Workload("custom x + y", library.custom_add(x, y), lambda: floats[0] + floats[1])
    yield Workload("custom dot", library.custom_dot(x, y), dot, tolerance=1e-2)
    if type(library) is not NumPy:
        room = np.empty_like(floats[0])
        yield Workload("to the device", lambda: x.set(floats[0]) or x, lambda: floats[0])
        yield Workload(
            "to the host",
            lambda: x.get(None, room) if hasattr(x, "queue") else x.get(out=room),
            lambda: floats[0],
        )


#: Functions of a module and two arrays of one dtype, which are squares where a name says "2-D".
_VARIATIONS: list[tuple[str, Any, Callable[[Any, Any, Any], Any]]] = [
    ("uint8 x + y", np.uint8, lambda xp, x, y: x + y),
    ("float16 x + y", np.float16, lambda xp, x, y: x + y),
    ("float64 x + y", np.float64, lambda xp, x, y: x + y),
    ("complex64 x * y", np.complex64, lambda xp, x, y: x * y),
    ("x > y", np.float32, lambda xp, x, y: x > y),
    ("sin(x)", np.float32, lambda xp, x, y: xp.sin(x)),
    ("odd size x + y", np.float32, lambda xp, x, y: x[:-3] + y[:-3]),
    ("misaligned x + y", np.float32, lambda xp, x, y: x[1:] + y[:-1]),
    ("2-D x + y.T", np.float32, lambda xp, x, y: x + y.T),
    ("2-D x + row", np.float32, lambda xp, x, y: x + y[0]),
    ("2-D x + column", np.float32, lambda xp, x, y: x + y[:, :1]),
    ("uint8 sum", np.uint8, lambda xp, x, y: x.sum()),
    ("float64 sum", np.float64, lambda xp, x, y: x.sum()),
    ("misaligned sum", np.float32, lambda xp, x, y: x[1:].sum()),
    ("max", np.float32, lambda xp, x, y: x.max()),
    ("argmax", np.float32, lambda xp, x, y: x.argmax()),
    ("2-D sum of rows", np.float32, lambda xp, x, y: x.sum(axis=1)),
    ("2-D sum of columns", np.float32, lambda xp, x, y: x.sum(axis=0)),
    ("sum of short rows", np.float32, lambda xp, x, y: x.reshape(-1, 4).sum(axis=1)),
    ("sum of few columns", np.int32, lambda xp, x, y: x.reshape(-1, 4).sum(axis=0)),
    ("x[mask]", np.float32, lambda xp, x, y: x[y > 50]),
    ("float64 cumsum", np.float64, lambda xp, x, y: xp.cumsum(x)),
    ("float32 sort", np.float32, lambda xp, x, y: xp.sort(x)),
    ("argsort", np.float32, lambda xp, x, y: xp.argsort(x, kind="stable")),
]


def _variations(library: NumPy, host: dict[str, Any]) -> Iterator[Workload]:
    side = int(host["x"].size ** 0.5)
    kept: dict[Any, Any] = {}
    for name, dtype, work in _VARIATIONS:
        if dtype not in kept:
            typed = [(host[each] * 100).astype(dtype) for each in "xy"]
            kept = {np.float32: kept.get(np.float32), dtype: (typed, [*map(library.put, typed)])}
            kept = {key: value for key, value in kept.items() if value}
        on_host, on_device = (
            [each[: side * side].reshape(side, side) if "2-D" in name else each for each in pair]
            for pair in kept[dtype]
        )
        call, expected = partial(work, library.xp, *on_device), partial(work, np, *on_host)
        yield Workload(name, call, expected, tolerance=1e-3)


def workloads(library: NumPy, size: int, with_variations: bool) -> Iterator[Workload]:
    host = _inputs(size)
    yield from _small(library, host)
    yield from _main(library, host)
    if with_variations and library.is_general:
        yield from _variations(library, host)
