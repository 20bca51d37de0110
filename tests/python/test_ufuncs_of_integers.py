"""Every ufunc with booleans and with every integer dtype."""

import numpy as np
import pytest
from comparing import DTYPES, IS_LONG
from ufunc_checks import check_ufuncs

pytestmark = pytest.mark.special_kernels

EXACT = [dtype for dtype in DTYPES if dtype.kind in "biu"]
MIXED = [("i8", "u8"), ("u8", "i1")]
if IS_LONG:
    MIXED = [(a, b) for a in DTYPES for b in DTYPES if a != b and {a.kind, b.kind} <= set("biu")]


@pytest.mark.parametrize("dtype", EXACT, ids=str)
@pytest.mark.parametrize("count", [1, 2])
def test_every_ufunc(queue, dtype, count):
    check_ufuncs(queue, *[dtype] * count)


@pytest.mark.short
def test_a_few_ufuncs(queue):
    ufuncs = [np.multiply, np.floor_divide, np.right_shift, np.less]
    check_ufuncs(queue, np.dtype(np.int64), np.dtype(np.int64), among=ufuncs)


@pytest.mark.parametrize(("first", "second"), MIXED, ids=str)
def test_two_dtypes(queue, first, second):
    check_ufuncs(queue, np.dtype(first), np.dtype(second))
