"""Arrays that are long enough for a work-item to pass llvmpipe's limit of 65,535 rounds."""

import numpy as np
import pytest

import anycl.array as cla
import anycl.clrandom


@pytest.fixture(scope="module")
def scale(context):
    """Oclgrind has no such limit, and interprets a few million instructions a second."""
    return 100 if "Oclgrind" in context.devices[0].name else 1


def integers(*shape):
    return np.random.default_rng(12).integers(0, 1000, shape, dtype=np.int32)


WORK = {
    "long sort": (lambda n: [integers(2_100_000 // n)], np.sort),
    "wide keys": (lambda n: [integers(32_000 // n).astype(np.int64) << 40], np.sort),
    "short rows": (lambda n: [integers(4000 // n, 40).astype(np.int64) << 40], np.sort),
    "many bins": (lambda n: [integers(300_000 // n) * 70], np.bincount),
    "power": (lambda n: [integers(70_000 // n), integers(70_000 // n) << 20], np.power),
    "product": (lambda n: [integers(200 // n, 300), integers(300, 500 // n)], np.matmul),
    "deep product": (lambda n: [integers(8, 70_000 // n), integers(70_000 // n, 8)], np.matmul),
    "rows of bytes": (lambda n: [integers(300, 9).astype(np.uint8)], lambda x: x.cumsum(1, "u1")),
    "empty sums": (lambda n: [integers(200_000 // n, 0)], lambda x: x.sum(axis=1) + 1),
}


@pytest.mark.parametrize("name", WORK)
def test_long_work(queue, scale, name):
    make, compute = WORK[name]
    hosts = make(scale)
    got = compute(*(cla.to_device(queue, host) for host in hosts))
    np.testing.assert_array_equal(got.get(), compute(*hosts))


@pytest.mark.short
def test_every_random_number_is_drawn(queue):
    x = cla.zeros(queue, 4099, np.float32)
    anycl.clrandom.PhiloxGenerator(queue.context, seed=1).fill_uniform(x, a=1, b=2)
    assert len(np.unique(x.get())) > 4000 and x.get().min() >= 1
