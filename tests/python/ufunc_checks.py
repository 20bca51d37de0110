"""Compares ufuncs with NumPy's on extreme values. Many are fused, so that they cost one build."""

import numpy as np
from comparing import as_in_numpy, differs, on, parts_of, require
from extremes import every_pair, extremes_of, may_flush, plain

import anycl as cl
import anycl.array as cla
from anycl.array._ufuncs import is_known

UFUNCS = sorted(
    {each for each in vars(np).values() if isinstance(each, np.ufunc) and is_known(each)},
    key=lambda ufunc: ufunc.__name__,
)


def _table(groups):
    return {name: value for value, names in groups.items() for name in names.split()}


#: The error of real results in units in the last place, from "Relative Error as ULPs" in OpenCL C's
#: specification. What is made of several functions has the sum of theirs.
ULPS = _table(
    {
        0: """absolute add bitwise_and bitwise_count bitwise_or bitwise_xor ceil conjugate copysign
            equal fabs floor fmax fmin fmod frexp gcd greater greater_equal heaviside invert
            isfinite isinf isnan lcm ldexp left_shift less less_equal logical_and logical_not
            logical_or logical_xor maximum minimum modf multiply negative nextafter not_equal
            positive remainder right_shift rint sign signbit spacing square subtract trunc""",
        2: "cbrt deg2rad degrees log1p rad2deg radians",
        2.5: "divide divmod floor_divide reciprocal",
        3: "exp exp2 expm1 log log10 log2 sqrt",
        4: "arccos arccosh arcsin arcsinh cos cosh hypot sin sinh",
        5: "arctan arctanh tan tanh",
        6: "arctan2",
        7: "logaddexp logaddexp2",
        16: "float_power power",
    }
)
_ROUNDED_IF_DEVICE_SAYS = "divide divmod floor_divide reciprocal sqrt".split()
#: OpenCL has no complex functions. Ours keep this bound, in units of the result's larger part.
_COMPLEX_ULPS = 16
_ROUNDED_IF_COMPLEX = "absolute multiply sign square".split()

#: By the kinds of dtype that raise TypeError, in NumPy too.
REFUSED = _table(
    {
        "b": "negative positive sign subtract",
        "c": """arctan2 cbrt ceil copysign deg2rad degrees divmod fabs floor floor_divide fmod
            frexp heaviside hypot logaddexp logaddexp2 modf nextafter rad2deg radians remainder
            signbit spacing trunc""",
        "fc": "bitwise_and bitwise_count bitwise_or bitwise_xor invert left_shift right_shift",
        "bfc": "gcd lcm",
    }
)

#: So many results keep a kernel within OpenCL's least limit of 1024 bytes of parameters.
_MOST_FUSED = 36
_WIDER = {"f2": "f8", "f4": "f8", "f8": np.longdouble, "c8": "c16", "c16": np.clongdouble}


def is_refused(ufunc, *operands):
    """The operands are dtypes or Python's numbers."""
    if ufunc is np.ldexp:
        base, exponent = (np.result_type(each) for each in operands)
        return base.kind == "c" or exponent.kind in "fc" or exponent == np.uint64
    return np.result_type(*operands).kind in REFUSED.get(ufunc.__name__, "")


def _results(ufunc, operands):
    results = ufunc(*operands)
    return results if ufunc.nout > 1 else (results,)


def _widened(values):
    return values.astype(_WIDER.get(values.dtype.str[1:], values.dtype))


def _bound(device, ufunc, operands, result):
    name = ufunc.__name__
    if operands[0].dtype.kind == "c":
        bound = _COMPLEX_ULPS if ULPS[name] or name in _ROUNDED_IF_COMPLEX else 0
        if name in ("power", "float_power"):
            # The rounding of b * log(a) is an error in the result's exponent.
            bound = bound * np.fmax(
                1, np.nan_to_num(abs(operands[1] * np.log(operands[0])), posinf=1)
            )
        return bound
    rounds = device.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
    if name in _ROUNDED_IF_DEVICE_SAYS and (rounds or result.dtype == np.float64):
        return 0
    return min(ULPS[name], 1) if result.dtype == np.float16 else ULPS[name]


def _has_extreme_part(values):
    """Whether a part is finite, but so large or small that products of a few may not be."""
    sizes = np.abs(parts_of(values))
    return np.any((sizes > 0) & (sizes < 2.0**-16) | (sizes > 2.0**16) & (sizes < np.inf), axis=0)


def _is_open(ufunc, operands):
    """Where NumPy's own result depends on its build, or the manual says that ours differs."""
    name, kind = ufunc.__name__, operands[0].dtype.kind
    if name == "reciprocal" and kind in "iu":
        return operands[0] == 0
    if name in ("power", "float_power") and kind == "c":
        return np.any([_has_extreme_part(each) | ~np.isfinite(each) for each in operands], axis=0)
    if name == "expm1" and kind == "c":
        # test_ufuncs_of_special_values.py holds these to the array API standard, not to NumPy.
        return (
            (operands[0] == 0) | ~np.isfinite(np.exp(operands[0].real)) | np.isinf(operands[0].real)
        )
    if name in ("multiply", "square") and kind == "c":
        # With a fused multiply-add, one of two products does not overflow or underflow.
        return np.any([_has_extreme_part(each) for each in operands], axis=0)
    return False


def _has_sign(ufunc, operands, expected):
    """Where C or NumPy defines the sign of a zero or an infinity."""
    if ufunc is np.nextafter and expected.dtype == np.float16:
        return operands[0] != operands[1]  # Between the zeros, NumPy 2.4 and 2.5 disagree.
    if ufunc in (np.maximum, np.minimum, np.fmax, np.fmin):
        return operands[0] != operands[1]
    if operands[0].dtype.kind != "c" or not ULPS[ufunc.__name__]:
        return True
    is_open = np.isnan(expected) | np.isinf(operands[0].real) & np.isinf(operands[0].imag)
    if ufunc is np.tan or ufunc is np.tanh:
        is_open |= np.isinf(operands[0])
    return ~(is_open | np.isnan(operands[0]))


def _exact(ufunc, operands):
    """NumPy's results in a higher precision."""
    wide = [_widened(each) for each in operands]
    if ufunc is np.log1p and wide[0].dtype.kind == "c":
        # NumPy adds 1 first, and so loses a small real part.
        z, result = wide[0], np.log1p(wide[0])
        is_small = abs(z) < 0.5
        result.real[is_small] = np.log1p(z.real * (2 + z.real) + z.imag**2)[is_small] / 2
        return (result,)
    return _results(ufunc, wide)


def _faults(device, ufunc, hosts, results):
    loop = ufunc.resolve_dtypes((*(each.dtype for each in hosts), *[None] * ufunc.nout))
    operands = [
        plain(each).astype(on(device, dtype)) for each, dtype in zip(hosts, loop, strict=False)
    ]
    is_open = _is_open(ufunc, operands)
    # Intel's and Mesa's compilers take x + 0 for x and x * 0 for 0 where the zero is a constant,
    # as is the imaginary part of a real operand, or of the 1 that a negative power divides.
    is_mixed = operands[0].dtype.kind == "c" and any(each.dtype.kind != "c" for each in hosts)
    may_fold = is_mixed or (operands[0].dtype.kind == "c" and "power" in ufunc.__name__)
    if is_mixed:
        is_open = is_open | ~np.isfinite([*operands, ufunc(*operands)]).all(axis=0)
    if ufunc is np.power and operands[1].dtype.kind == "i":
        # NumPy raises for a negative exponent, where the manual promises the whole part.
        base, exponent = operands
        operands = [np.where((exponent < 0) & (base != -1) & (base != 1), 0, base), exponent]
        operands[1] = np.where(exponent < 0, 2 - (exponent & 1), exponent)
    name = ufunc.__name__
    if ufunc is np.float_power:
        ufunc = np.power  # Which has a loop for a device without float64.
    for each in operands:
        is_open = is_open | may_flush(device, each)
    if "logadd" in name:
        # The smaller term of the sum may be a denormal beside a tiny larger one.
        is_open = is_open | may_flush(device, np.fmax(*operands) * np.finfo(operands[0].dtype).eps)
    if ufunc is np.nextafter and device.name.startswith("llvmpipe"):
        # Against the specification, Mesa 22's own nextafter(0.0f, -0.0f) is 0.0f.
        is_open = is_open | (operands[0] == 0) & (operands[1] == 0)
    for index, (got, expected) in enumerate(zip(results, _results(ufunc, operands), strict=True)):
        if got.dtype != expected.dtype:
            yield f"{name} gave {got.dtype} for {expected.dtype}"
            continue
        bound = _bound(device, ufunc, operands, expected)
        has_sign = np.isinf(expected) if may_fold else _has_sign(ufunc, operands, expected)
        is_complex = operands[0].dtype.kind == "c"
        wrong = differs(got, expected, bound if is_complex else 0, has_sign=has_sign)
        if np.any(bound) and got.dtype.kind in "fc":
            # The last step of logaddexp is a sum, which may cancel.
            scale = np.nan_to_num(abs(np.fmax(*operands))) if "logadd" in name else 0
            wrong &= differs(got, _exact(ufunc, operands)[index], bound, scale, has_sign)
        places = np.flatnonzero(wrong & ~(is_open | may_flush(device, expected)))
        for at in places[:: max(len(places) // 3, 1)]:
            call = f"{name}({', '.join(str(each[at]) for each in hosts)})"
            yield f"{call} gave {got[at]} for {expected[at]}, one of {len(places)}"


def _fused(ufuncs):
    return cl.fuse(lambda *inputs: [each for ufunc in ufuncs for each in _results(ufunc, inputs)])


def check_ufuncs(queue, *dtypes, among=UFUNCS):
    """Every ufunc that takes operands of these dtypes, on every combination of their extremes."""
    require(queue.device, *dtypes)
    hosts = [extremes_of(dtype, is_brief=len(dtypes) > 1) for dtype in dtypes]
    hosts = every_pair(*hosts) if len(hosts) > 1 else hosts
    arrays = [cla.to_device(queue, host) for host in hosts]
    ufuncs = [
        ufunc for ufunc in among if ufunc.nin == len(dtypes) and not is_refused(ufunc, *dtypes)
    ]
    assert ufuncs
    faults = []
    for first in range(0, len(ufuncs), _MOST_FUSED):
        group = ufuncs[first : first + _MOST_FUSED]
        with as_in_numpy(queue.device):
            results = iter(_fused(group)(*arrays))
            for ufunc in group:
                got = [next(results).get() for _ in range(ufunc.nout)]
                faults += _faults(queue.device, ufunc, hosts, got)
    assert not faults, "\n".join(faults)
