"""Random programs give the same bits deferred and undeferred, and NumPy's values.

ANYCL_TEST_LONG=1 asks for many more programs, and ANYCL_TEST_SEEDS=100:200 for those of a range.
"""

import os

import numpy as np
import pytest
from comparing import IS_LONG
from fusion_programs import generate, uses_threads
from fusion_runs import check_program, compare, run_all

#: Most of a program's time goes into building its kernels.
PROGRAM_COUNT = 6
LONG_FACTOR = 50


def seeds():
    if chosen := os.environ.get("ANYCL_TEST_SEEDS"):
        return range(*map(int, chosen.split(":")))
    return range(PROGRAM_COUNT * (LONG_FACTOR if IS_LONG else 1))


@pytest.mark.parametrize("seed", seeds())
def test_deferral_changes_no_value(context, request, seed):
    if uses_threads(seed):
        request.getfixturevalue("needs_threads")
    program = generate(seed, context.devices[0])
    # The script is printed first, so that `pytest -s` shows it even if the process crashes.
    print(program.script())
    check_program(context, program.source, program.queue_count, program.is_exact)


def flip_bit(value, bit):
    value.view(np.uint32)[0] ^= np.uint32(1 << bit)


@pytest.mark.parametrize(
    ("faulty_runs", "bit", "message"),
    [
        pytest.param(["deferred"], 0, "deferred: .*\nundeferred: ", id="last bit"),
        pytest.param(["deferred"], 31, "deferred: .*\nundeferred: ", id="sign of zero"),
        pytest.param(["deferred", "undeferred"], 0, "NumPy: ", id="both runs"),
    ],
)
def test_a_planted_fault_is_found(context, faulty_runs, bit, message):
    runs = run_all(context, "on.get('x', on.upload(np.float32([0, np.nan]), 0))", 1)
    compare(runs, is_exact=True)
    for name in faulty_runs:
        flip_bit(runs[name]["x"], bit)
    with pytest.raises(AssertionError, match=message):
        compare(runs, is_exact=True)
