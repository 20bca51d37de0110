"""NumPy's elementwise functions that are not ufuncs, and those that ask about a dtype."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl._runtime import numpy_compat
from anycl._runtime.numpy_compat import NO_VALUE
from anycl.array._default_device import DeviceLike
from anycl.array._dtypes import is_number
from anycl.array._errors import HostOnlyError
from anycl.array._host import (
    as_array,
    as_arrays,
    as_mask,
    as_scalar,
    moved_to,
    on_device,
    on_queue,
    stack_or_convert,
    store_in_out,
    with_one_on_device,
)
from anycl.array._registry import implements
from anycl.array._scan_functions import nonzero
from anycl.array._typing import Array
from anycl.array._ufuncs import map_lanes

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

#: The engine takes integers from the lowest int64 to the highest uint64.
_LOWEST_INTEGER, _HIGHEST_INTEGER = -(2**63), 2**64 - 1


def _with_queue_of(out: Any, a: Any) -> Any:
    """Lets an array that has no queue run on that of `out`."""
    lacks_queue = isinstance(out, Array) and isinstance(a, Array) and a.queue is None
    return on_queue(a, out.queue) if lacks_queue else a


@implements(np.real)
def real(val: Any) -> Array:
    """Returns a view of the real parts."""
    return on_device(val).real


@implements(np.imag)
def imag(val: Any) -> Array:
    """Returns a view of the imaginary parts, or zeros if the array is not complex."""
    return on_device(val).imag


@implements(np.iscomplexobj)
def iscomplexobj(x: Any) -> bool:
    """Returns whether the dtype is complex."""
    return (x if hasattr(x, "dtype") else stack_or_convert(x)).dtype.kind == "c"


@implements(np.isrealobj)
def isrealobj(x: Any) -> bool:
    """Returns whether the dtype is not complex."""
    return not iscomplexobj(x)


@implements(np.iscomplex)
def iscomplex(x: Any) -> Array:
    """Returns for each element whether its imaginary part is nonzero."""
    array = on_device(x)
    return array._own(_core.iscomplex(array))


@implements(np.isreal)
def isreal(x: Any) -> Array:
    """Returns for each element whether its imaginary part is zero."""
    array = on_device(x)
    return array._own(_core.isreal(array))


@implements(np.isposinf)
def isposinf(x: Any, out: Any = None) -> Any:
    """Returns for each element whether it is positive infinity."""
    array = on_device(x)
    return store_in_out(array._own(_core.isposinf(array)), out)


@implements(np.isneginf)
def isneginf(x: Any, out: Any = None) -> Any:
    """Returns for each element whether it is negative infinity."""
    array = on_device(x)
    return store_in_out(array._own(_core.isneginf(array)), out)


@implements("astype")
def astype(x: Any, dtype: DTypeLike, *, copy: bool = True, device: DeviceLike = None) -> Array:
    """Returns the elements in another dtype. Without `copy`, that may be `x` itself."""
    return moved_to(device, on_device(x)).astype(dtype, copy=copy)


@implements(np.can_cast)
def can_cast(from_: Any, to: DTypeLike, casting: Any = "safe") -> bool:
    """Returns whether the rule `casting` allows a cast of an array or a dtype to this dtype."""
    return np.can_cast(from_.dtype if isinstance(from_, Array) else from_, to, casting)


@implements(np.result_type)
def result_type(*operands: Any) -> np.dtype[Any]:
    """Returns the dtype to which arrays, dtypes and numbers are promoted together."""
    given = (each.dtype if isinstance(each, Array) else each for each in operands)
    return numpy_compat.result_type(*given)


@implements(np.copyto)
def copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> None:
    """Copies `src` into `dst` wherever the mask is true. Either may be on the host."""
    if not isinstance(dst, Array):
        source, mask = (each.get() if isinstance(each, Array) else each for each in (src, where))
        numpy_compat.copy_to(dst, source, casting, mask)
        return
    if not isinstance(src, Array):
        # NumPy knows its rules for lists and Python's numbers.
        converted = np.empty(np.shape(src), dst.dtype)
        numpy_compat.copy_to(converted, src, casting)
        src = converted
    elif not np.can_cast(src.dtype, dst.dtype, casting):
        raise TypeError(f"cannot cast {src.dtype} to {dst.dtype} by the rule {casting!r}")
    if where is not True:
        src = _core.where(as_mask(where, dst, dst.shape), src.astype(dst.dtype, copy=False), dst)
    dst[...] = src


@implements(np.where)
def where(condition: Any, x: Any = NO_VALUE, y: Any = NO_VALUE, /) -> Any:
    """Picks from `x` or `y` by a condition. Without them, it returns `nonzero(condition)`."""
    if x is None or y is None:
        arrays = [each for each in (condition, x, y) if isinstance(each, Array)]
        if not arrays or any(map(_core.is_for_numpy, arrays)):
            raise HostOnlyError("where cannot put None into a device array")
        # For an Array, None stands for a choice that is left out.
        x, y = (NO_VALUE if each is None else each for each in (x, y))
    if x is NO_VALUE and y is NO_VALUE:
        return nonzero(on_device(condition))
    if x is NO_VALUE or y is NO_VALUE:
        raise ValueError("where takes a condition and either both choices or none")
    is_placed = isinstance(x, Array) or isinstance(y, Array)
    return _core.where(condition if is_placed else on_device(condition), x, y)


def clip_bounds(a_min: Any, a_max: Any, min: Any, max: Any) -> tuple[Any, Any]:
    """Returns the lower and the upper bound, which `clip()` takes under two names each."""
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise ValueError("clip takes either `a_min` and `a_max`, or `min` and `max`")
    return (min if a_min is None else a_min), (max if a_max is None else a_max)


@implements(np.clip)
def clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    """Limits the elements to a lower and an upper bound, of which either may be None."""
    lowest, highest = clip_bounds(a_min, a_max, min, max)
    if not any(isinstance(each, Array) for each in (lowest, highest, out)):
        a = on_device(a)
    # The engine drops a bound beyond an integer dtype, but takes no integer beyond 64 bits.
    is_integer = hasattr(a, "dtype") and a.dtype.kind in "iu"
    if type(lowest) is int and lowest < _LOWEST_INTEGER:
        lowest = None if is_integer else float(lowest)
    if type(highest) is int and highest > _HIGHEST_INTEGER:
        highest = None if is_integer else float(highest)
    if lowest is None and highest is None:
        return store_in_out(a.copy(order="K"), out)
    arrays = [each for each in (a, lowest, highest) if isinstance(each, Array)]
    needs_ufunc = not arrays or any(not is_number(each.dtype) for each in arrays)
    if needs_ufunc and (lowest is None or highest is None):
        # Only the ufuncs work on vector types, and on host operands with a device `out`.
        return (
            np.maximum(a, lowest, out=out) if highest is None else np.minimum(a, highest, out=out)
        )
    return store_in_out(_core.clip(_with_queue_of(out, a), lowest, highest), out)


@implements(np.round, np.around)
def round(a: Any, decimals: int = 0, out: Any = None) -> Any:
    """Rounds to so many decimal places. A tie goes to the even neighbour."""
    a = as_arrays(a, out)[0] if isinstance(out, Array) else on_device(a)
    result = map_lanes(_core.round, _with_queue_of(out, a), operator.index(decimals))
    return store_in_out(a._own(result), out)


@implements(np.angle)
def angle(z: Any, deg: bool = False) -> Any:
    """Returns the argument of each complex number, in radians or with `deg` in degrees."""
    z = on_device(z)
    radians = z._own(map_lanes(_core.angle, z))
    return np.degrees(radians) if deg else radians


@implements(np.sinc)
def sinc(x: Any) -> Array:
    """Returns `sin(pi * x) / (pi * x)`, which is 1 at zero."""
    array = on_device(x)
    return array._own(map_lanes(_core.sinc, array))


@implements(np.nan_to_num)
def nan_to_num(
    x: Any, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    """Replaces NaNs and infinities by finite numbers, in place unless `copy` is true."""
    if not copy and isinstance(x, np.ndarray):
        return np.nan_to_num(x, copy=False, nan=nan, posinf=posinf, neginf=neginf)
    x = on_device(x)
    if not copy and x.dtype.kind not in "fc":
        return x
    values = (
        as_array(each, x) if np.ndim(each) else as_scalar(each) for each in (nan, posinf, neginf)
    )
    result = _core.nan_to_num(x, *values)
    if copy:
        return x._own(result)
    x[...] = result
    return x


@implements(np.isclose)
def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Array:
    """Returns for each pair of elements whether `abs(a - b) <= atol + rtol * abs(b)`."""
    a, b = (float(each) if type(each) is int else each for each in (a, b))
    return _core.isclose(with_one_on_device(a, b, rtol, atol), bool(equal_nan))


@implements(np.allclose)
def allclose(
    a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Returns whether `isclose()` holds for all elements. It waits for the device."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


@implements(np.array_equal)
def array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    """Returns whether the shapes and all elements are equal. It waits for the device."""
    first, second = as_arrays(a1, a2)
    if not is_number(first.dtype) or not is_number(second.dtype):
        # Vector types are compared lane by lane, which only the operator does.
        return first.shape == second.shape and bool(np.all(first == second))
    return _core.array_equal(first, second, bool(equal_nan))
