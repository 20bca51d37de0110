"""Memory pools, struct dtypes, argument lists and the pytest hook."""

from __future__ import annotations

from types import ModuleType

import numpy as np

from anycl._runtime.device_selection import get_test_platforms_and_devices
from anycl._runtime.devices import get_cl_header_version
from anycl._runtime.gl import get_gl_sharing_context_properties
from anycl._runtime.pools import (
    AllocatorBase,
    DeferredAllocator,
    ImmediateAllocator,
    MemoryPool,
    PooledBuffer,
    PooledSVM,
    SVMAllocator,
    SVMPool,
)
from anycl._runtime.programs import is_spirv
from anycl.compyte.dtypes import (
    TypeNameNotKnown,
    dtype_to_ctype,
    get_or_register_dtype,
    register_dtype,
)
from anycl.tools._arguments import (
    ArgDType,
    ArgType,
    Argument,
    DtypedArgument,
    OtherArg,
    ScalarArg,
    VectorArg,
    _process_code_for_macro,
    get_arg_list_arg_types,
    get_arg_list_scalar_arg_dtypes,
    get_arg_offset_adjuster_code,
    parse_arg_list,
    parse_c_arg,
)
from anycl.tools._memoize import (
    clear_first_arg_caches,
    context_dependent_memoize,
    first_arg_dependent_memoize,
    first_arg_dependent_memoize_nested,
    memoize,
    memoize_method,
)
from anycl.tools._structs import declare_types, dtype_to_c_struct, match_dtype_to_c_struct
from anycl.tools._templates import KernelTemplateBase
from anycl.tools._testing import (
    _ContextFactory,
    get_pyopencl_fixture_arg_names,
    get_pyopencl_fixture_arg_values,
    pytest_generate_tests_for_pyopencl,
)


def bitlog2(number: int) -> int:
    """Returns the position of the highest set bit, and 0 for 0."""
    return max(int(number).bit_length() - 1, 0)


def array_module(a: object) -> ModuleType:
    """Returns the module `numpy` for a NumPy array, and `anycl.array` for a device array."""
    if isinstance(a, np.ndarray):
        return np
    from anycl import array as arrays

    if not isinstance(a, arrays.Array):
        raise TypeError(f"expected an array, but got {type(a).__name__}")
    return arrays
