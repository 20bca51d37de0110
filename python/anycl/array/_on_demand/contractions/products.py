"""The Kronecker and cross products, and the products of matrices and vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime.errors import warn
from anycl.array._gufuncs import core_axes
from anycl.array._host import apply_subok, as_arrays, store_in_out
from anycl.array._linear_algebra import _ufunc_operands
from anycl.array._on_demand.contractions.einstein import result_layout
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike


@implements(np.kron)
def kron(a: Any, b: Any) -> Array:
    """Returns the Kronecker product: for each element of `a`, a block that is it times `b`."""
    left, right = as_arrays(a, b)
    return _core.contractions.kron(left, right)


@implements(np.cross)
def cross(
    a: Any, b: Any, axisa: int = -1, axisb: int = -1, axisc: int = -1, axis: int | None = None
) -> Array:
    """Returns the cross products of the vectors along `axisa` and `axisb`, along `axisc`.

    `axis` replaces all three. Vectors of two components lie in the xy-plane, and are deprecated as
    in NumPy. If both operands have two, the result is only the z-component.
    """
    if axis is not None:
        axisa = axisb = axisc = axis
    left, right = as_arrays(a, b)
    result = _core.contractions.cross(left, right, index(axisa), index(axisb), index(axisc))
    if 2 in (left.shape[axisa], right.shape[axisb]):
        warn("cross() of vectors with two components is deprecated; give three", DeprecationWarning)
    return result


def _along_axes(
    product: Callable[[Array, Array], Array],
    operands: Sequence[Array],
    axes: Any,
    counts: Sequence[int],
) -> Array:
    """Calls `product`, which takes the last `counts` axes, on the axes that `axes` names."""
    if axes is None:
        return product(*operands)
    *inputs, output = core_axes(axes, (*counts, 1))
    moved = (
        _core.moveaxis(operand, entry, tuple(range(-len(entry), 0)))
        for operand, entry in zip(operands, inputs, strict=True)
    )
    return _core.moveaxis(product(*moved), -1, output)


def _deliver(
    result: Array, operands: Sequence[Array], out: Any, casting: str, order: str, subok: bool
) -> Any:
    if out is not None:
        return store_in_out(result, out, casting)
    result = result.astype(result.dtype, order=result_layout(order, operands) or "K", copy=False)
    return apply_subok(subok, operands[0]._own(result))


@implements("matvec")
def matvec(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    axes: list[Any] | None = None,
    casting: str = "same_kind",
    order: str = "K",
    dtype: DTypeLike | None = None,
    subok: bool = True,
) -> Any:
    """Multiplies the matrices in the last two axes of `x1` by the vectors in the last of `x2`.

    The other axes broadcast. `axes` names other axes for the matrices, vectors and results.
    """
    (out,) = out if isinstance(out, tuple) else (out,)
    operands = _ufunc_operands(x1, x2, out, dtype, casting)
    result = _along_axes(_core.contractions.matvec, operands, axes, (2, 1))
    return _deliver(result, operands, out, casting, order, subok)


@implements("vecmat")
def vecmat(
    x1: Any,
    x2: Any,
    /,
    out: Any = None,
    *,
    axes: list[Any] | None = None,
    casting: str = "same_kind",
    order: str = "K",
    dtype: DTypeLike | None = None,
    subok: bool = True,
) -> Any:
    """Multiplies the conjugates of the vectors in `x1` by the matrices in `x2`. See matvec()."""
    (out,) = out if isinstance(out, tuple) else (out,)
    operands = _ufunc_operands(x1, x2, out, dtype, casting)
    result = _along_axes(_core.contractions.vecmat, operands, axes, (1, 2))
    return _deliver(result, operands, out, casting, order, subok)
