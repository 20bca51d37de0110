"""User kernels from a seed give what a plain kernel does. ANYCL_TEST_LONG=1 asks for many more."""

import os
import random

import numpy as np
import pytest
from generated_kernels import SCALAR, TABLE, PlainKernel, generate, user_kernel, views

import anycl as cl
import anycl.array as cla
import anycl.elementwise
import anycl.reduction
import anycl.scan

pytest_plugins = ["kernel_variants"]

FACTOR = 12 if os.environ.get("ANYCL_TEST_LONG") == "1" else 1
#: How many kernels of each kind, and their elements. A scan needs several tiles of a GPU.
KINDS = {"elementwise": (10, 203), "reduction": (4, 1003), "scan": (5, 9001)}
CASES = [
    pytest.param(kind, seed, marks=[pytest.mark.short] * (kind == "elementwise" and seed < 2))
    for kind, (cases, _) in KINDS.items()
    for seed in range(cases * FACTOR)
]


def calls(kind, seed):
    """The three views of each call, and its slice of positions."""
    dense, gapped, _ = views(KINDS[kind][1])
    pick = random.Random(seed)
    yield dense[:3], None
    yield [dense[0]] * 3, None
    yield [gapped[0], gapped[1], gapped[0]], None
    # Each new kind of layout or of range builds a kernel.
    is_thorough = FACTOR > 1 or seed % 5 < 2
    for _ in range(6):
        yield pick.choices(dense[: 3 + is_thorough] + gapped, k=3), None
    if kind != "scan" and is_thorough:
        yield pick.choices(dense + gapped, k=3), slice(5, None, 3)
        yield pick.choices(dense + gapped, k=3), slice(-2, 10, -1)


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_agrees_with_a_plain_kernel(queue, queues_of_each_variant, tmp_path, kind, seed):
    case = generate(kind, seed, tmp_path)
    plain = PlainKernel(cl, queue, case)
    host = np.random.default_rng(seed).integers(0, 2**32, views(KINDS[kind][1])[2], np.uint32)
    for shaped in queues_of_each_variant:
        kernel = user_kernel(cl, shaped.context, case)
        table = cla.to_device(shaped, TABLE)
        for slices, positions in calls(kind, seed):
            expected, total = plain(host, slices, positions)
            memory = cla.to_device(shaped, host)
            keywords = {"slice": positions} if positions else {}
            result = kernel(*(memory[each] for each in slices), table, SCALAR, **keywords)
            assert np.array_equal(memory.get(), expected), (case, slices, positions)
            assert kind != "reduction" or result.get() == total, (case, slices, positions)


@pytest.mark.parametrize(
    ("kind", "fast", "others"),
    [
        ("elementwise", "elements", {"pointers", "grid"}),
        ("reduction", "elements", {"pointers"}),
        ("scan", "direct", {"in place", "staged"}),
    ],
)
def test_the_cases_take_each_route_and_none_in_doubt_is_fast(
    queue_with_variant, tmp_path, kind, fast, others
):
    queue = queue_with_variant("gpu")
    memory, table = (
        cla.empty(queue, views(KINDS[kind][1])[2], np.uint32),
        cla.to_device(queue, TABLE),
    )
    routes = {True: set(), False: set()}
    for seed in range(KINDS[kind][0]):
        kernel = user_kernel(cl, queue.context, generate(kind, seed, tmp_path))._kernel
        for slices, _ in list(calls(kind, seed))[:2]:
            routes[seed % 2 == 0].add(
                kernel.route((*(memory[each] for each in slices), table, SCALAR))
            )
    assert routes[True] | routes[False] == {fast, *others}
    assert not routes[False] & {fast, "in place"}
