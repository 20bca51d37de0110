"""bench/soak.py in its shortest form. `make soak` is the real run."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BUILD

SOAK = Path(__file__).parents[2] / "bench/soak.py"
MEASURES = [
    *("resident KiB", "heap KiB", "Python blocks", "descriptors", "threads"),
    *"contexts queues buffers samplers programs kernels events".split(),
]

pytestmark = pytest.mark.skipif(
    not (BUILD / "bench/libcounting_driver.so").exists(), reason="built without the benchmarks"
)


def soak(*arguments):
    command = [sys.executable, SOAK, BUILD, "--seconds=0", "--only", "events", *arguments]
    # Without the cache, each round's new context would compile its kernel.
    environment = os.environ | {"PYOPENCL_NO_CACHE": "0"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.stdout.count("\n") > len(MEASURES), result.stderr
    return result.returncode, result.stdout.splitlines()[-1]


def test_handles_stay_flat():
    assert soak() == (0, "flat")


def test_each_kind_of_leak_is_caught():
    assert soak("--plant", *MEASURES) == (1, "GROWING: " + ", ".join(MEASURES))
