# python/bindings/array_contractions.cpp
from collections.abc import Sequence
from typing import Any, TypeAlias

import anycl.array
from anycl._core import Array

_Path: TypeAlias = Sequence[Sequence[int]] | None

def einsum(
    subscripts: str,
    operands: Sequence[Array],
    dtype: Any,
    order: str | None,
    path: _Path,
    allows_tf32: bool,
    /,
) -> anycl.array.Array: ...
def einsum_path(
    subscripts: str, shapes: Sequence[tuple[int, ...]], path: _Path, /
) -> list[tuple[list[int], str, float, float]]: ...
def kron(left: Array, right: Array, /) -> anycl.array.Array: ...
def cross(
    left: Array, right: Array, left_axis: int, right_axis: int, result_axis: int, /
) -> anycl.array.Array: ...
def matvec(matrices: Array, vectors: Array, /) -> anycl.array.Array: ...
def vecmat(vectors: Array, matrices: Array, /) -> anycl.array.Array: ...
