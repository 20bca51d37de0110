"""Fills the arrays' half of the table of hooks, which python/bindings/hooks.hpp describes."""

from anycl import _core
from anycl.array import _array, _dtypes, _host, _ufuncs, _views

_core.set_hooks(
    array_class=_array.Array,
    describe_dtype=_dtypes.describe,
    record_dtype=_dtypes.record_with,
    as_operand=_host.as_operand,
    as_index=_host.as_index,
    as_value=_host.as_value,
    apply_operator=_ufuncs.apply_operator,
    field_view=_views.field_view,
    iterate=_views.iterate,
    assign_attribute=_array.assign_attribute,
    inherit_attributes=_array.inherit_attributes,
    check_svm_queue=_host.check_svm_queue,
    warn_of_downcast=_host.warn_of_downcast,
)
