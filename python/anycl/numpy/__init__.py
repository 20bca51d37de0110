"""NumPy's functions, for arrays on an OpenCL device: `import anycl.numpy as np`.

Names, signatures and results are those of NumPy 2, and of the array API standard. New arrays go to
the default device, unless `device=` or `default_device()` chooses another. `get()` and `asnumpy()`
copy an array to the host.
"""

# The form `name as name` tells type checkers that a name is exported.
from __future__ import annotations

import importlib as _importlib
import typing as _typing

import numpy as _numpy

# These have nothing to do with a device, so they are NumPy's own.
from numpy import (
    False_ as False_,
    ScalarType as ScalarType,
    True_ as True_,
    base_repr as base_repr,
    binary_repr as binary_repr,
    bool_ as bool_,
    broadcast_shapes as broadcast_shapes,
    byte as byte,
    bytes_ as bytes_,
    cdouble as cdouble,
    character as character,
    clongdouble as clongdouble,
    complex64 as complex64,
    complex128 as complex128,
    complexfloating as complexfloating,
    csingle as csingle,
    datetime64 as datetime64,
    double as double,
    dtype as dtype,
    dtypes as dtypes,
    e as e,
    errstate as errstate,
    euler_gamma as euler_gamma,
    exceptions as exceptions,
    flexible as flexible,
    float16 as float16,
    float32 as float32,
    float64 as float64,
    floating as floating,
    generic as generic,
    get_printoptions as get_printoptions,
    geterr as geterr,
    half as half,
    index_exp as index_exp,
    inexact as inexact,
    inf as inf,
    int8 as int8,
    int16 as int16,
    int32 as int32,
    int64 as int64,
    int_ as int_,
    intc as intc,
    integer as integer,
    intp as intp,
    issubdtype as issubdtype,
    iterable as iterable,
    little_endian as little_endian,
    longdouble as longdouble,
    longlong as longlong,
    mintypecode as mintypecode,
    nan as nan,
    ndindex as ndindex,
    newaxis as newaxis,
    number as number,
    object_ as object_,
    pi as pi,
    poly1d as poly1d,
    printoptions as printoptions,
    promote_types as promote_types,
    s_ as s_,
    set_printoptions as set_printoptions,
    seterr as seterr,
    short as short,
    signedinteger as signedinteger,
    single as single,
    str_ as str_,
    timedelta64 as timedelta64,
    typecodes as typecodes,
    typename as typename,
    ubyte as ubyte,
    uint as uint,
    uint8 as uint8,
    uint16 as uint16,
    uint32 as uint32,
    uint64 as uint64,
    uintc as uintc,
    uintp as uintp,
    ulonglong as ulonglong,
    unsignedinteger as unsignedinteger,
    ushort as ushort,
    void as void,
)

from anycl._runtime import device_selection as _device_selection
from anycl.array._creation_like import (
    empty_like as empty_like,
    full_like as full_like,
    ones_like as ones_like,
    zeros_like as zeros_like,
)
from anycl.array._default_device import (
    default_device as default_device,
)
from anycl.array._histograms import (
    bincount as bincount,
    histogram as histogram,
    histogram_bin_edges as histogram_bin_edges,
)
from anycl.array._host_copies import (
    HostCopyError as HostCopyError,
    HostCopyWarning as HostCopyWarning,
    host_copies as host_copies,
)
from anycl.array._indexing import (
    put as put,
    put_along_axis as put_along_axis,
    ravel_multi_index as ravel_multi_index,
    take as take,
    take_along_axis as take_along_axis,
    unravel_index as unravel_index,
)
from anycl.array._linear_algebra import (
    dot as dot,
    inner as inner,
    matmul as matmul,
    outer as outer,
    tensordot as tensordot,
    trace as trace,
    vdot as vdot,
    vecdot as vecdot,
)
from anycl.array._manipulation import (
    append as append,
    array_split as array_split,
    column_stack as column_stack,
    concatenate as concatenate,
    diff as diff,
    hstack as hstack,
    repeat as repeat,
    roll as roll,
    split as split,
    stack as stack,
    tile as tile,
    vstack as vstack,
)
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
from anycl.array._ndarray import (
    ndarray as ndarray,
)
from anycl.array._on_demand.arranging import (
    apply_along_axis as apply_along_axis,
    apply_over_axes as apply_over_axes,
    array_equiv as array_equiv,
    atleast_3d as atleast_3d,
    block as block,
    c_ as c_,
    choose as choose,
    common_type as common_type,
    delete as delete,
    diag_indices as diag_indices,
    diag_indices_from as diag_indices_from,
    diagflat as diagflat,
    dsplit as dsplit,
    dstack as dstack,
    fill_diagonal as fill_diagonal,
    flatiter as flatiter,
    hsplit as hsplit,
    indices as indices,
    insert as insert,
    isfortran as isfortran,
    ix_ as ix_,
    mask_indices as mask_indices,
    mgrid as mgrid,
    ndenumerate as ndenumerate,
    ogrid as ogrid,
    packbits as packbits,
    piecewise as piecewise,
    place as place,
    putmask as putmask,
    r_ as r_,
    resize as resize,
    rollaxis as rollaxis,
    rot90 as rot90,
    row_stack as row_stack,
    select as select,
    shares_memory as shares_memory,
    tril_indices as tril_indices,
    tril_indices_from as tril_indices_from,
    trim_zeros as trim_zeros,
    triu_indices as triu_indices,
    triu_indices_from as triu_indices_from,
    unpackbits as unpackbits,
    unstack as unstack,
    vectorize as vectorize,
    vsplit as vsplit,
)
from anycl.array._on_demand.contractions import (
    cross as cross,
    einsum as einsum,
    einsum_path as einsum_path,
    kron as kron,
    matvec as matvec,
    vecmat as vecmat,
)
from anycl.array._on_demand.linalg import (
    poly as poly,
    polyfit as polyfit,
    roots as roots,
)
from anycl.array._on_demand.output import (
    array2string as array2string,
    array_repr as array_repr,
    array_str as array_str,
    save as save,
    savetxt as savetxt,
    savez as savez,
    savez_compressed as savez_compressed,
)
from anycl.array._on_demand.ranges import (
    geomspace as geomspace,
    linspace as linspace,
    logspace as logspace,
)
from anycl.array._on_demand.signal import (
    convolve as convolve,
    correlate as correlate,
    polyadd as polyadd,
    polyder as polyder,
    polydiv as polydiv,
    polyint as polyint,
    polymul as polymul,
    polysub as polysub,
    polyval as polyval,
    vander as vander,
)
from anycl.array._on_demand.statistics import (
    corrcoef as corrcoef,
    cov as cov,
    ediff1d as ediff1d,
    gradient as gradient,
    histogram2d as histogram2d,
    histogramdd as histogramdd,
    interp as interp,
    intersect1d as intersect1d,
    nanargmax as nanargmax,
    nanargmin as nanargmin,
    nanmedian as nanmedian,
    nanpercentile as nanpercentile,
    nanquantile as nanquantile,
    percentile as percentile,
    quantile as quantile,
    setdiff1d as setdiff1d,
    setxor1d as setxor1d,
    sort_complex as sort_complex,
    trapezoid as trapezoid,
    union1d as union1d,
    unwrap as unwrap,
)
from anycl.array._on_demand.ufuncs import (
    bartlett as bartlett,
    blackman as blackman,
    fix as fix,
    hamming as hamming,
    hanning as hanning,
    i0 as i0,
    kaiser as kaiser,
    real_if_close as real_if_close,
)
from anycl.array._padding import (
    pad as pad,
)
from anycl.array._reductions import (
    all as all,
    any as any,
    argmax as argmax,
    argmin as argmin,
    average as average,
    max as max,
    mean as mean,
    min as min,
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
    sum as sum,
    var as var,
)
from anycl.array._scalar import (
    scalar as scalar,
)
from anycl.array._scan_functions import (
    argwhere as argwhere,
    compress as compress,
    count_nonzero as count_nonzero,
    cumprod as cumprod,
    cumsum as cumsum,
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
    reshape as reshape,
    shape as shape,
    size as size,
    squeeze as squeeze,
    swapaxes as swapaxes,
    transpose as transpose,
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
from anycl.numpy import _delegation, _missing, fft as fft, lib as lib, linalg as linalg
from anycl.numpy._conversion import (
    array as array,
    asanyarray as asanyarray,
    asarray as asarray,
    asarray_chkfinite as asarray_chkfinite,
    ascontiguousarray as ascontiguousarray,
    asfortranarray as asfortranarray,
    asnumpy as asnumpy,
    from_dlpack as from_dlpack,
    require as require,
)
from anycl.numpy._creation import (
    arange as arange,
    empty as empty,
    eye as eye,
    fromfunction as fromfunction,
    full as full,
    identity as identity,
    ones as ones,
    tri as tri,
    zeros as zeros,
)
from anycl.numpy._input import (
    frombuffer as frombuffer,
    fromfile as fromfile,
    fromiter as fromiter,
    fromstring as fromstring,
    genfromtxt as genfromtxt,
    load as load,
    loadtxt as loadtxt,
)
from anycl.numpy._inspection import (
    __array_namespace_info__ as __array_namespace_info__,
    finfo as finfo,
    format_float_positional as format_float_positional,
    format_float_scientific as format_float_scientific,
    iinfo as iinfo,
    isdtype as isdtype,
    isscalar as isscalar,
    min_scalar_type as min_scalar_type,
)
from anycl.numpy._ufunc import (
    ufunc as ufunc,
)
from anycl.numpy._ufuncs import (
    abs as abs,
    absolute as absolute,
    acos as acos,
    acosh as acosh,
    add as add,
    arccos as arccos,
    arccosh as arccosh,
    arcsin as arcsin,
    arcsinh as arcsinh,
    arctan as arctan,
    arctan2 as arctan2,
    arctanh as arctanh,
    asin as asin,
    asinh as asinh,
    atan as atan,
    atan2 as atan2,
    atanh as atanh,
    bitwise_and as bitwise_and,
    bitwise_count as bitwise_count,
    bitwise_invert as bitwise_invert,
    bitwise_left_shift as bitwise_left_shift,
    bitwise_not as bitwise_not,
    bitwise_or as bitwise_or,
    bitwise_right_shift as bitwise_right_shift,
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
    log1p as log1p,
    log2 as log2,
    log10 as log10,
    logaddexp as logaddexp,
    logaddexp2 as logaddexp2,
    logical_and as logical_and,
    logical_not as logical_not,
    logical_or as logical_or,
    logical_xor as logical_xor,
    maximum as maximum,
    minimum as minimum,
    mod as mod,
    modf as modf,
    multiply as multiply,
    negative as negative,
    nextafter as nextafter,
    not_equal as not_equal,
    positive as positive,
    pow as pow,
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
    spacing as spacing,
    sqrt as sqrt,
    square as square,
    subtract as subtract,
    tan as tan,
    tanh as tanh,
    true_divide as true_divide,
    trunc as trunc,
)

if _typing.TYPE_CHECKING:
    from anycl.numpy import (
        random as random,
        special as special,
        testing as testing,
        typing as typing,
    )

# These are second names.
amax = max
amin = min
around = round
concat = concatenate
permute_dims = transpose
bool = bool_

__array_api_version__ = "2024.12"
#: Programs test this for the interface that they may use, so it is NumPy's version.
__version__ = _numpy.__version__

#: Few programs use these modules.
_ON_DEMAND = ("random", "special", "testing", "typing")
#: These work on the host, and NumPy imports them late or only has them from release 2 on.
_NUMPYS_OWN = ("long", "ulong", "ma", "polynomial")

_delegation.add_delegation(globals(), _numpy)
_device_selection.share_default_context()


def _import_submodule(name: str) -> object:
    return _importlib.import_module(f"{__name__}.{name}")


if not _typing.TYPE_CHECKING:  # Type checkers would accept any name.
    __all__ = sorted({name for name in globals() if not name.startswith("_")} - {"annotations"})
    __all__ += ["random"]

    def __getattr__(name: str) -> _typing.Any:
        """Imports a module at its first use, or explains what is missing."""
        if name in _ON_DEMAND:
            return _import_submodule(name)
        if name in _NUMPYS_OWN:
            return getattr(_numpy, name)
        _missing.refuse(__name__, name)
