"""Fills the arrays' half of the table of hooks, which python/bindings/hooks.hpp describes."""

from typing import Any

from anycl import _core
from anycl.array import _dtypes, _host, _left_to_numpy, _subclasses, _ufuncs, _view_functions
from anycl.array._array import Array
from anycl.array._ndarray import ndarray
from anycl.array._scalar import scalar, scalar_class


def assign_attribute(array: Array, name: str, value: Any) -> None:
    """Carries out an assignment to an attribute such as `shape` or `base_data`."""
    if name in ("shape", "dtype"):
        changed = array.reshape(value) if name == "shape" else array.view(value)
        if array.size and not changed._overlaps(array):
            raise AttributeError("the strides allow no such shape; use reshape()")
    else:
        parts = {"base_data": array.base_data, "offset": array.offset, "strides": array.strides}
        parts[name] = value
        owner = array.queue or array.context
        changed = Array(owner, array.shape, array.dtype, "C", array.allocator, *parts.values())
    array._become(changed)


def apply_operator(operation: int, operands: tuple[Any, ...], out: Array | None) -> Any:
    """Applies an operator to operands that the compiled module does not know."""
    if any(isinstance(each, ndarray) for each in operands):
        result = _left_to_numpy.apply_operator(_ufuncs.NAMES[operation], operands, out)
        if result is not NotImplemented:
            return result
    return _ufuncs.apply_operator(operation, operands, out)


_core.set_hooks(
    array_class=Array,
    ndarray_class=ndarray,
    scalar_class=scalar,
    scalar_class_of=scalar_class,
    describe_dtype=_dtypes.describe,
    record_dtype=_dtypes.record_with,
    as_operand=_host.as_operand,
    as_index=_host.as_index,
    as_value=_host.as_value,
    apply_operator=apply_operator,
    field_view=_view_functions.field_view,
    iterate=_view_functions.iterate,
    assign_attribute=assign_attribute,
    inherit_attributes=_subclasses.inherit_attributes,
    check_svm_queue=_host.check_svm_queue,
    warn_of_downcast=_host.warn_of_downcast,
)
