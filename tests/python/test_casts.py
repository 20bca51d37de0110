"""Every conversion between dtypes, of arrays on the device and of numbers on the host."""

import warnings

import numpy as np
import pytest
from comparing import DTYPES, as_in_numpy, differs, on, require
from extremes import extremes_of, may_flush, plain

import anycl as cl
import anycl.array as cla

pytestmark = pytest.mark.special_kernels

SOURCES = [
    pytest.param(dtype, marks=[pytest.mark.short] * (dtype == "f4"), id=dtype.name)
    for dtype in DTYPES
]


def cast(values, target):
    with as_in_numpy(), warnings.catch_warnings():
        warnings.simplefilter("ignore", np.exceptions.ComplexWarning)
        return plain(values).astype(target)


def is_defined(values, target):
    """C leaves it open what a real number becomes in an integer type that cannot hold it."""
    if values.dtype.kind not in "fc" or target.kind not in "iu":
        return np.ones(values.shape, bool)
    limits = np.iinfo(target)
    whole = np.trunc(values.real.astype(np.float64))
    return (whole >= limits.min) & (whole < float(limits.max + 1))


def values_for(source):
    """With the neighbours of the integer types' limits, and of ties in the narrower floats."""
    values = extremes_of(source, is_brief=True)
    if source.kind not in "fc":
        return values
    edges = [2.0**power for power in (7, 8, 15, 16, 31, 32, 63, 64)] + [1 + 2.0**-11, 1 + 2.0**-24]
    part = np.finfo(source).dtype
    with np.errstate(over="ignore"):
        edges = np.array(edges + [-edge for edge in edges], part)
        near = [np.nextafter(edges, part.type(towards)) for towards in (-np.inf, np.inf)]
    return np.concatenate([values, edges, *near])


def targets_on(device):
    return [dtype for dtype in DTYPES if on(device, dtype) == dtype]


@pytest.mark.parametrize("source", SOURCES)
def test_arrays_convert_exactly(queue, source):
    require(queue.device, source)
    host, targets = values_for(source), targets_on(queue.device)
    results = cl.fuse(lambda x: [x.astype(target) for target in targets])(
        cla.to_device(queue, host)
    )
    for target, result in zip(targets, results, strict=True):
        got, expected = result.get(), cast(host, target)
        is_open = may_flush(queue.device, host) | may_flush(queue.device, expected)
        wrong = differs(got, expected, 0) & is_defined(host, target) & ~is_open
        assert (got.dtype, host[wrong].tolist()) == (target, [])
        assert target.kind != "b" or target == host.dtype or got.view(np.uint8).max() == 1


@pytest.mark.parametrize("source", DTYPES, ids=str)
def test_numbers_convert_exactly(queue, source):
    for target in targets_on(queue.device):
        host = values_for(source)
        host = host[is_defined(host, target)][:: 5 if source.kind == "c" else 1]
        array = cla.empty(queue, len(host), target)
        for position, number in enumerate(host):
            array[position] = number
        assert host[differs(array.get(), cast(host, target), 0)].tolist() == [], target
