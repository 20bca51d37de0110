"""The dtype that each ufunc and operator gives or refuses. Empty arrays build no kernel."""

import itertools
import operator

import numpy as np
import pytest
from comparing import DTYPES, as_in_numpy, assert_agree, on
from ufunc_checks import UFUNCS, is_refused

import anycl.array as cla

NUMBERS = [True, 3, 3.0, 3j]
OPERATORS = {
    "abs": np.absolute,
    "add": np.add,
    "and": np.bitwise_and,
    "divmod": np.divmod,
    "eq": np.equal,
    "floordiv": np.floor_divide,
    "ge": np.greater_equal,
    "gt": np.greater,
    "invert": np.invert,
    "le": np.less_equal,
    "lshift": np.left_shift,
    "lt": np.less,
    "mod": np.remainder,
    "mul": np.multiply,
    "ne": np.not_equal,
    "neg": np.negative,
    "or": np.bitwise_or,
    "pos": np.positive,
    "pow": np.power,
    "rshift": np.right_shift,
    "sub": np.subtract,
    "truediv": np.divide,
    "xor": np.bitwise_xor,
}


def dtypes_of(results):
    return [each.dtype for each in (results if isinstance(results, tuple) else [results])]


def check_types(queue, function, ufunc):
    device = queue.device
    dtypes = [dtype for dtype in DTYPES if on(device, dtype) == dtype]
    arrays = {dtype: cla.empty(queue, 0, dtype) for dtype in dtypes}
    for operands in itertools.product(dtypes + NUMBERS, repeat=ufunc.nin):
        is_array = [isinstance(each, np.dtype) for each in operands]
        if not any(is_array):
            continue
        hosts = [np.empty(0, x) if flag else x for x, flag in zip(operands, is_array, strict=True)]
        placed = [arrays[x] if flag else x for x, flag in zip(operands, is_array, strict=True)]
        if is_refused(ufunc, *operands):
            for given in hosts, placed:
                with pytest.raises(TypeError):
                    function(*given)
            continue
        if ufunc is np.ldexp and type(operands[0]) is int:
            hosts[0] = float(hosts[0])  # NumPy takes this number as a float16, and we do not.
        expected = [on(device, dtype) for dtype in dtypes_of(function(*hosts))]
        with as_in_numpy(device):
            assert dtypes_of(function(*placed)) == expected, operands


@pytest.mark.parametrize("ufunc", UFUNCS, ids=lambda ufunc: ufunc.__name__)
def test_every_ufunc_with_every_pair(queue, ufunc):
    check_types(queue, ufunc, ufunc)


@pytest.mark.parametrize("name", OPERATORS)
def test_every_operator_with_every_pair(queue, name):
    function = divmod if name == "divmod" else getattr(operator, f"__{name}__")
    check_types(queue, function, OPERATORS[name])


@pytest.mark.parametrize("casting", ["no", "equiv", "safe", "same_kind", "unsafe"])
def test_casting_rules_both_the_inputs_and_the_output(queue, casting):
    dtypes = [dtype for dtype in DTYPES if on(queue.device, dtype) == dtype]
    for first, second, out in itertools.product(dtypes, dtypes[::3], dtypes):
        common = np.result_type(first, second)
        if on(queue.device, common) != common:
            continue
        casts = (first, common), (second, common), (common, out)
        is_allowed = all(np.can_cast(*pair, casting) for pair in casts)
        if casting == "unsafe" and common.kind == "c" and out.kind != "c":
            continue  # NumPy warns that the imaginary part is lost.

        def add(make, types=(first, second, out)):
            *inputs, target = (make(dtype) for dtype in types)
            return np.add(*inputs, out=target, casting=casting)

        assert_agree(
            lambda: add(lambda dtype: np.empty(0, dtype)),
            lambda: add(lambda dtype: cla.empty(queue, 0, dtype)),
            None if is_allowed else TypeError,
        )


@pytest.mark.parametrize("dtype", [dtype for dtype in DTYPES if dtype.kind in "iu"], ids=str)
def test_a_python_integer_must_fit_unless_it_is_compared_or_divides(queue, dtype):
    limits = np.iinfo(dtype)
    host, array = np.empty(0, dtype), cla.empty(queue, 0, dtype)
    for number in (limits.min - 1, limits.min, limits.max, limits.max + 1, 2**70):
        for ufunc in (np.add, np.maximum, np.floor_divide, np.bitwise_and, np.less, np.divide):
            is_allowed = limits.min <= number <= limits.max or ufunc in (np.less, np.divide)
            assert_agree(
                lambda ufunc=ufunc, number=number: ufunc(host, number),
                lambda ufunc=ufunc, number=number: ufunc(array, number),
                None if is_allowed else OverflowError,
                queue.device,
            )
