"""einsum() and einsum_path(). The engine parses the subscripts and chooses the path."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import index
from typing import TYPE_CHECKING, Any

import numpy as np

from anycl import _core
from anycl.array._host import as_arrays, store_in_out
from anycl.array._linear_algebra import _allows_tf32
from anycl.array._registry import implements
from anycl.array._typing import Array

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def _term_of(sublist: Iterable[Any]) -> str:
    """Spells a list of axis numbers and `...` as subscripts."""
    term = ""
    for item in sublist:
        if item is not ... and not 0 <= index(item) < len(_LETTERS):
            raise ValueError(f"a subscript is a number below {len(_LETTERS)}, but got {item}")
        term += "..." if item is ... else _LETTERS[item]
    return term


def _split_arguments(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """Returns the subscripts and the operands, from either of NumPy's two forms."""
    if len(arguments) < 2:
        raise ValueError("einsum needs subscripts and at least one operand")
    first = arguments[0]
    if isinstance(first, str | bytes):
        return first if isinstance(first, str) else first.decode(), arguments[1:]
    inputs = ",".join(map(_term_of, arguments[1::2]))
    output = f"->{_term_of(arguments[-1])}" if len(arguments) % 2 else ""
    return inputs + output, arguments[:-1:2]


def _given_path(optimize: Any, operand_count: int) -> list[list[int]] | None:
    """Returns the steps of an explicit path, or None if the engine is to choose them."""
    if optimize is None or isinstance(optimize, bool | np.bool_):
        return None
    items: list[Any] = [optimize] if isinstance(optimize, str) else list(optimize) or [None]
    strategy, *rest = items
    if strategy == "einsum_path" and not isinstance(optimize, str):
        path = [[index(position) for position in step] for step in rest]
        if sum(len(step) - 1 for step in path) < operand_count - 1:
            raise RuntimeError("the path ends before all operands are contracted")
        return path
    if not isinstance(strategy, str) or len(rest) > 1:
        raise TypeError(f"`optimize` is a boolean, a name or a path, but got {optimize!r}")
    # NumPy looks at the name only if there is an order to choose.
    if strategy not in ("greedy", "optimal") and operand_count > 2:
        raise KeyError(f"`optimize` can be 'greedy' or 'optimal', but got {strategy!r}")
    return None


def result_layout(order: str | None, operands: Sequence[Array]) -> str | None:
    """Returns "C" or "F" for NumPy's keyword `order`, or None if any layout will do."""
    if order in ("A", "a"):
        return "F" if all(each.flags.f_contiguous for each in operands) else "C"
    return None if order in ("K", "k") else order


def _checked_dtype(operands: Sequence[Array], out: Any, dtype: Any, casting: Any) -> Any:
    """Returns the dtype in which to compute. As in NumPy, `out` takes part in choosing it."""
    if dtype is None:
        dtypes = [each.dtype for each in (*operands, out) if each is not None]
        dtype = _core.demote_if_unsupported(operands[0], np.result_type(*dtypes))
        if casting not in ("no", "equiv"):
            np.can_cast(dtype, dtype, casting)  # This refuses a rule that does not exist.
            return dtype
    for each in operands:
        if not np.can_cast(each.dtype, dtype, casting):
            raise TypeError(
                f"cannot cast {each.dtype} to {np.dtype(dtype)} by the rule {casting!r}"
            )
    return dtype


@implements(np.einsum)
def einsum(
    *operands: Any,
    out: Any = None,
    optimize: Any = False,
    dtype: DTypeLike | None = None,
    order: str | None = "K",
    casting: str = "safe",
) -> Any:
    """Sums products as the subscripts say, as in `einsum("ij,jk->ik", a, b)`.

    Lists of axis numbers may follow the operands instead: `einsum(a, [0, 1], b, [1, 2], [0, 2])`.
    The operands are always contracted in pairs, in the order that einsum_path() reports. So
    `optimize` matters only if it is a path. With one operand and no sum, the result is a view.
    """
    subscripts, values = _split_arguments(operands)
    arrays = as_arrays(*values, out)[:-1] if isinstance(out, Array) else as_arrays(*values)
    if dtype is not None or out is not None or casting != "safe":
        if not isinstance(out, Array | np.ndarray | None):
            raise TypeError(f"`out` must be an array, but got {type(out).__name__}")
        dtype = _checked_dtype(arrays, out, dtype, casting)
    path = _given_path(optimize, len(arrays))
    layout = result_layout(order, arrays)
    result = _core.contractions.einsum(subscripts, arrays, dtype, layout, path, _allows_tf32.get())
    if out is not None:
        # A view has kept its operand's dtype.
        return store_in_out(result.astype(np.dtype(dtype), copy=False), out, casting)
    if len(arrays) > 1 or not result._overlaps(arrays[0]):
        return result
    return arrays[0]._own(result) if result.ndim else result.copy()


@implements(np.einsum_path)
def einsum_path(*operands: Any, optimize: Any = "greedy") -> tuple[list[Any], str]:
    """Returns the order in which einsum() contracts the operands, and a report on its cost.

    The order can be passed to einsum() as `optimize`. It is the cheapest one for up to eight
    operands, whichever strategy is named. Only the shapes of the operands are read.
    """
    subscripts, values = _split_arguments(operands)
    shapes = [np.shape(each) for each in values]
    at_once = [list(range(len(shapes)))]
    path = _given_path(optimize, len(shapes)) if optimize else at_once
    steps = _core.contractions.einsum_path(subscripts, shapes, path)
    [(_, complete, naive, _)] = _core.contractions.einsum_path(subscripts, shapes, at_once)
    # A product of n factors takes n operations, with the addition to its sum.
    total = sum(len(positions) * products for positions, _, products, _ in steps)
    facts = {
        "Complete contraction": complete,
        "Naive FLOP count": f"{len(shapes) * naive:.3e}",
        "Optimized FLOP count": f"{total:.3e}",
        "Largest intermediate": f"{max(size for *_, size in steps):.3e} elements",
    }
    lines = [f"{name:>22}:  {value}" for name, value in facts.items()]
    lines.append(f"{'products':>12}{'elements':>12}   contraction")
    lines += [f"{products:12.3e}{size:12.3e}   {text}" for _, text, products, size in steps]
    return ["einsum_path", *(tuple(positions) for positions, *_ in steps)], "\n".join(lines)
