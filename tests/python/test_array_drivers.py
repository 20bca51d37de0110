"""The GPU's kernels under Oclgrind's checks, and on an OpenCL 1.1 compiler."""

from pathlib import Path

import pytest
from comparing import IS_LONG

SCRIPT = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
import numpy as np, anycl as cl
from comparing import check_code
from anycl.elementwise import ElementwiseKernel
from anycl.reduction import ReductionKernel

queue = cl.CommandQueue(cl.create_some_context())
for code in sys.argv[1:]:
    check_code(queue, code)
x = cl.array.arange(queue, 1001, dtype=np.int32)
ElementwiseKernel(queue.context, "int k, int *x", "x[i] *= k")(2, x)
assert ReductionKernel(queue.context, np.int32, "0", "a + b")(x) == 1001000
print("done")
"""

WORK = [
    "ramp[:1031]+ramp[:1031]",
    "ramp[1:1030]*2",
    "u+1",
    "h*h",
    "M+row",
    "T.T+T.T[0]",
    "ramp[:9000].reshape(90,100).T+ramp[:9000].reshape(100,90)",
    "ramp[:9000].reshape(-1,3)*ramp[:3]",
    "z*z",
    "M[:,[3,0]]",
    "v[ix]=w[:3];v",
    "v[b]=0;v",
    "v[b]",
    "ramp[:20001].max()",
    "ramp[1:3001].sum()",
    "ramp[:9000].reshape(-1,3).sum(axis=0)",
    "ramp[:9000].reshape(-1,12).argmax(axis=1)",
    "T.var(axis=(0,2))",
    "np.cumsum(i)",
    "np.sort(w)",
    "M@M.T",
]

CHECKS = {"OCLGRIND_DATA_RACES": "1", "ANYCL_KERNEL_VARIANT": "gpu", "ANYCL_INTERPRETER": "0"}


def test_oclgrind_finds_no_race_and_no_stray_access(machine):
    (machine.vendors / "oclgrind.icd").write_text("/usr/lib/oclgrind/liboclgrind-rt-icd.so\n")
    result = machine.python("-c", SCRIPT, *WORK, **CHECKS)
    assert (result.stdout, result.stderr) == ("done\n", "")

    racing = SCRIPT + 'ElementwiseKernel(queue.context, "int *x", "x[0] = i")(x).wait()'
    assert "data race" in machine.python("-c", racing, **CHECKS).stderr


def test_opencl_1_1_runs_them(machine):
    machine.add_real("mesa")
    # Clover on llvmpipe crashes while it compiles an assignment by an array of indices.
    work = [code for code in WORK if not code.startswith("v[ix]=")]
    # Clover takes seconds for each kernel.
    work = work if IS_LONG else work[::3]
    result = machine.python("-c", SCRIPT, *work, LP_CL="1")
    assert result.stdout == "done\n", result.stderr


@pytest.mark.parametrize("name", ["mesa", "rusticl"])
def test_long_arrays_on_a_device_that_cuts_loops_short(machine, name):
    machine.add_real(name)
    work = "a=np.tile(np.tile(i,1000),200);a.sum(),a.reshape(1000,-1).sum(0),a.cumsum()"
    result = machine.python("-c", SCRIPT, work, LP_CL="1", RUSTICL_ENABLE="llvmpipe")
    assert result.stdout == "done\n", result.stderr
