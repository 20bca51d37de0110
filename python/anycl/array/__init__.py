"""Arrays on a device, with PyOpenCL's functions and NumPy's results.

NumPy's own functions work on these arrays and keep the data on the device, as in
`np.mean(a, axis=0)`. This module has those of NumPy's top level too, unless PyOpenCL has one of the
same name. `dir(anycl.array)` lists them all, and `help(anycl.array.mean)` describes one.
"""

# The form `name as name` tells type checkers that a name is exported.
# ruff: noqa: I001
from __future__ import annotations

from anycl._runtime.numpy_compat import IS_OLD as _IS_OLD_NUMPY
from anycl.array import (
    _math_functions,
    _hooks,
    _host,
    _manipulation,
    _launch_sizes,
    _reductions,
    _shapes,
)

# PyOpenCL's interface, and anycl's additions to it
from anycl.array._array import Array as Array
from anycl.array._creation import (
    arange as arange,
    empty_like as empty_like,
    eye as eye,
    full as full,
    linspace as linspace,
    ones as ones,
    to_device as to_device,
    zeros as zeros,
    zeros_like as zeros_like,
)
from anycl.array._errors import (
    ArrayHasOffsetError as ArrayHasOffsetError,
    DoubleDowncastWarning as DoubleDowncastWarning,
    InconsistentOpenCLQueueWarning as InconsistentOpenCLQueueWarning,
)
from anycl.array._from_dlpack import from_dlpack as from_dlpack
from anycl.array._default_device import default_queue as default_queue
from anycl.array._pyopencl_functions import (
    Allocator as Allocator,
    ScalarLike as ScalarLike,
    VecLookupWarner as VecLookupWarner,
    _get_common_dtype as _get_common_dtype,
    as_strided as as_strided,
    concatenate as concatenate,
    diff as diff,
    elwise_kernel_runner as elwise_kernel_runner,
    free_pooled_memory as free_pooled_memory,
    hstack as hstack,
    if_positive as if_positive,
    logical_and as logical_and,
    logical_not as logical_not,
    logical_or as logical_or,
    maximum as maximum,
    minimum as minimum,
    pooled_bytes as pooled_bytes,
    reshape as reshape,
    stack as stack,
    transpose as transpose,
    vec as vec,
)
from anycl.array._pyopencl_reductions import (
    all as all,
    any as any,
    cumsum as cumsum,
    dot as dot,
    max as max,
    min as min,
    subset_dot as subset_dot,
    subset_max as subset_max,
    subset_min as subset_min,
    sum as sum,
    vdot as vdot,
)
from anycl.array._take_put import (
    multi_put as multi_put,
    multi_take as multi_take,
    multi_take_put as multi_take_put,
    take as take,
)

# NumPy's functions
from anycl.array._creation_like import full_like as full_like, ones_like as ones_like
from anycl.array._math_functions import (
    allclose as allclose,
    angle as angle,
    array_equal as array_equal,
    astype as astype,
    can_cast as can_cast,
    clip as clip,
    copyto as copyto,
    imag as imag,
    isclose as isclose,
    iscomplex as iscomplex,
    iscomplexobj as iscomplexobj,
    isneginf as isneginf,
    isposinf as isposinf,
    isreal as isreal,
    isrealobj as isrealobj,
    nan_to_num as nan_to_num,
    real as real,
    result_type as result_type,
    round as round,
    sinc as sinc,
    where as where,
)
from anycl.array._histograms import (
    bincount as bincount,
    histogram as histogram,
    histogram_bin_edges as histogram_bin_edges,
)
from anycl.array._indexing import (
    put as put,
    put_along_axis as put_along_axis,
    ravel_multi_index as ravel_multi_index,
    take_along_axis as take_along_axis,
    unravel_index as unravel_index,
)
from anycl.array._linear_algebra import (
    allow_tf32 as allow_tf32,
    inner as inner,
    matmul as matmul,
    outer as outer,
    tensordot as tensordot,
    trace as trace,
    vecdot as vecdot,
)
from anycl.array._manipulation import (
    append as append,
    array_split as array_split,
    column_stack as column_stack,
    pad as pad,
    repeat as repeat,
    roll as roll,
    split as split,
    tile as tile,
    vstack as vstack,
)
from anycl.array._reductions import (
    argmax as argmax,
    argmin as argmin,
    average as average,
    mean as mean,
    nanmax as nanmax,
    nanmean as nanmean,
    nanmin as nanmin,
    nanprod as nanprod,
    nanstd as nanstd,
    nansum as nansum,
    nanvar as nanvar,
    prod as prod,
    ptp as ptp,
    std as std,
    var as var,
)
from anycl.array._scan_functions import (
    argwhere as argwhere,
    compress as compress,
    count_nonzero as count_nonzero,
    cumprod as cumprod,
    cumulative_prod as cumulative_prod,
    cumulative_sum as cumulative_sum,
    extract as extract,
    flatnonzero as flatnonzero,
    nancumprod as nancumprod,
    nancumsum as nancumsum,
    nonzero as nonzero,
)
from anycl.array._shapes import (
    atleast_1d as atleast_1d,
    atleast_2d as atleast_2d,
    broadcast_arrays as broadcast_arrays,
    broadcast_to as broadcast_to,
    copy as copy,
    diag as diag,
    diagonal as diagonal,
    expand_dims as expand_dims,
    flip as flip,
    fliplr as fliplr,
    flipud as flipud,
    matrix_transpose as matrix_transpose,
    may_share_memory as may_share_memory,
    meshgrid as meshgrid,
    moveaxis as moveaxis,
    ndim as ndim,
    ravel as ravel,
    shape as shape,
    size as size,
    squeeze as squeeze,
    swapaxes as swapaxes,
    tril as tril,
    triu as triu,
)
from anycl.array._sorting import (
    argpartition as argpartition,
    argsort as argsort,
    digitize as digitize,
    isin as isin,
    lexsort as lexsort,
    median as median,
    partition as partition,
    searchsorted as searchsorted,
    sort as sort,
    unique as unique,
    unique_all as unique_all,
    unique_counts as unique_counts,
    unique_inverse as unique_inverse,
    unique_values as unique_values,
)

# NumPy's ufuncs reach the device through Array.__array_ufunc__(), so they serve as they are.
from numpy import (
    abs as abs,
    absolute as absolute,
    add as add,
    arccos as arccos,
    arccosh as arccosh,
    arcsin as arcsin,
    arcsinh as arcsinh,
    arctan as arctan,
    arctan2 as arctan2,
    arctanh as arctanh,
    bitwise_and as bitwise_and,
    bitwise_not as bitwise_not,
    bitwise_or as bitwise_or,
    bitwise_xor as bitwise_xor,
    cbrt as cbrt,
    ceil as ceil,
    conj as conj,
    conjugate as conjugate,
    copysign as copysign,
    cos as cos,
    cosh as cosh,
    deg2rad as deg2rad,
    degrees as degrees,
    divide as divide,
    divmod as divmod,
    equal as equal,
    exp as exp,
    exp2 as exp2,
    expm1 as expm1,
    fabs as fabs,
    float_power as float_power,
    floor as floor,
    floor_divide as floor_divide,
    fmax as fmax,
    fmin as fmin,
    fmod as fmod,
    frexp as frexp,
    gcd as gcd,
    greater as greater,
    greater_equal as greater_equal,
    heaviside as heaviside,
    hypot as hypot,
    invert as invert,
    isfinite as isfinite,
    isinf as isinf,
    isnan as isnan,
    lcm as lcm,
    ldexp as ldexp,
    left_shift as left_shift,
    less as less,
    less_equal as less_equal,
    log as log,
    log10 as log10,
    log1p as log1p,
    log2 as log2,
    logaddexp as logaddexp,
    logaddexp2 as logaddexp2,
    logical_xor as logical_xor,
    mod as mod,
    modf as modf,
    multiply as multiply,
    negative as negative,
    nextafter as nextafter,
    not_equal as not_equal,
    positive as positive,
    power as power,
    rad2deg as rad2deg,
    radians as radians,
    reciprocal as reciprocal,
    remainder as remainder,
    right_shift as right_shift,
    rint as rint,
    sign as sign,
    signbit as signbit,
    sin as sin,
    sinh as sinh,
    sqrt as sqrt,
    square as square,
    subtract as subtract,
    tan as tan,
    tanh as tanh,
    true_divide as true_divide,
    trunc as trunc,
)

if _IS_OLD_NUMPY:
    row_stack = vstack
else:
    from numpy import (
        acos as acos,
        acosh as acosh,
        asin as asin,
        asinh as asinh,
        atan as atan,
        atan2 as atan2,
        atanh as atanh,
        bitwise_invert as bitwise_invert,
        bitwise_left_shift as bitwise_left_shift,
        bitwise_right_shift as bitwise_right_shift,
        pow as pow,
    )

empty = Array
amax = _reductions.max
amin = _reductions.min
around = _math_functions.round
concat = _manipulation.concatenate
permute_dims = _shapes.transpose

_splay = _launch_sizes.splay
#: PyOpenCL's defaults for a queue, which subclasses repeat in their own signatures.
_copy_queue = _same_as_transfer = _host.SAME_QUEUE

# A star import must not replace a program's `round`, `copy` or `sqrt`, so it omits the
# names that only NumPy has.
__all__ = [
    "Allocator",
    "Array",
    "ArrayHasOffsetError",
    "DoubleDowncastWarning",
    "InconsistentOpenCLQueueWarning",
    "ScalarLike",
    "VecLookupWarner",
    "all",
    "any",
    "arange",
    "as_strided",
    "concatenate",
    "diff",
    "dot",
    "elwise_kernel_runner",
    "empty",
    "empty_like",
    "eye",
    "free_pooled_memory",
    "full",
    "hstack",
    "if_positive",
    "linspace",
    "logical_and",
    "logical_not",
    "logical_or",
    "max",
    "maximum",
    "min",
    "minimum",
    "multi_put",
    "multi_take",
    "multi_take_put",
    "ones",
    "pooled_bytes",
    "reshape",
    "stack",
    "subset_dot",
    "subset_max",
    "subset_min",
    "sum",
    "take",
    "to_device",
    "transpose",
    "vdot",
    "vec",
    "zeros",
    "zeros_like",
]
