"""One program gives the same dtypes, values and errors under NumPy 1.26 as under NumPy 2.

ANYCL_TEST_DIST names the folder of the built wheels. As a script, this file is that program.
"""

import itertools
import json
import os
import pickle
import random
import subprocess
import sys
import warnings
from pathlib import Path

DTYPES = "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()
SCALARS = """
    True 0 3 -1 127 128 -129 255 300 70000 2**31 2**40 2**63 2**64 -2**63-1 0.1 -0.5 -1.5 300.0 1e10
    1e300 np.nan np.inf 2j 1e300j np.True_ np.int8(-3) np.uint8(200) np.int32(300) np.int64(3)
    np.int64(-300) np.uint64(3) np.float16(0.1) np.float32(0.1) np.float64(0.1) np.float64(300)
    np.complex64(2j) np.complex128(2j) np.array(3) np.array(300) np.array(0.1) np.array(3,"u1")
""".split()

#: In a case, `a` is a device array of each dtype, `h` is its copy on the host and `s` is a scalar.
#: These build few kernels, so they run with every pair.
WITH_EVERY_PAIR = """
    np.result_type(a, s)
    np.result_type(a, s, 1.0)
    np.result_type(a, s, "i2", 1j)
    cla._get_common_dtype(a, s, queue)
    a[1] = s; a
    a[:] = [s] * 4; a
    a.fill(s)
    a = a[:1].reshape(()); a.set(s); a
    np.copyto(a, s); a
    np.copyto(a, s, casting="safe"); a
    np.copyto(a, s, casting="unsafe"); a
    np.copyto(a, [s]); a
    np.copyto(h, cla.to_device(queue, s)); h
    np.array([s, 1], a.dtype, like=a)
    np.asarray(s, a.dtype, like=a)
    np.full_like(a, s)
    cla.full(queue, 2, s)
    cla.maximum(h, s)
    cla.minimum(s, h[1])
    np.histogram_bin_edges(a[:0], 3, (s, 301))
    np.histogram_bin_edges(a[:0], 3, (s, s))
"""

#: These run with the pairs below, which NumPy 1.26 treats otherwise, and with a few at random.
WITH_SOME_PAIRS = """
    a + s
    s - a
    s * a[0]
    a / s
    a ** s
    s < a
    a == s
    a += s; a
    a[0] + h
    np.maximum(s, a)
    np.add(a, s, dtype=a.dtype)
    np.add(a, s, casting="safe")
    np.add(a, s, casting="no")
    np.add(a, s, casting="equiv")
    np.add(s, s, out=a)
    np.ldexp(a, s)
    np.where(a, a, s)
    np.clip(a, s, None)
    np.isclose(a, s, rtol=np.float16(0.3))
    np.sum(a, initial=s, dtype=a.dtype)
    np.max(a, initial=s, where=h != 1)
    np.put(a, [1], [s]); a
    np.pad(a, 1, constant_values=s)
    np.append(a, s)
    np.searchsorted(a, s)
    np.isin(a, s)
    np.dot(a, s)
    cla.if_positive(1, s, h)
    cl.fuse(lambda x: x * s)(a)
"""
FIXED_PAIRS = [("u1", "300"), ("f4", "np.float64(0.1)"), ("i1", "np.array(3)")]

#: These run with int8 and float32.
WITHOUT_A_SCALAR = """
    a.sum(), a.mean(), np.var(a), np.cumsum(a), np.median(a), np.average(a, weights=h)
    np.linalg.norm(a), a @ a, np.tensordot(a, a, 1), np.round(a, 1)
    np.sort(a, kind="stable"), a.argsort(stable=True), np.unique(a, return_inverse=True)
    a.sort(kind="stable", stable=True)
    np.histogram(a, 7), np.histogram(a[:1], 3), np.histogram(a * 1e-3, 11, density=True)
    np.sum(a, axis=1)
    np.reshape(a, (2, 2)), np.moveaxis(a[None], 0, 1), np.zeros(2, a.dtype, like=a)
    np.ones(2, like=a), np.full(2, 3, like=a), np.eye(2, like=a), np.arange(3, like=a)
    np.asarray(a), np.array(a, "f8"), str(a), repr(a), a.tolist(), a.map_to_host().copy()
    cla.from_dlpack(h, queue), cla.from_dlpack(a), cla.from_dlpack(Foreign(a), queue)
    cl.clmath.bessel_jn(1, a)
    cl.cltypes.make_uchar2(1, 300)
    cl.cltypes.make_uchar2(y=-1)
    cl.cltypes.make_uint2(np.int32(-1), 2)
    cl.cltypes.make_uchar2(np.int32(300), 2)
    cl.cltypes.make_uchar2(y=np.int32(-1))
    cl.cltypes.make_char4(1, -128, w=127)
    v = cla.zeros(queue, 2, cl.cltypes.uchar2); v[0] = (1, 255); v[1] = 7; v
    v = cla.zeros(queue, 2, cl.cltypes.uchar2); v[0] = (1, 256); v
    v = cla.zeros(queue, 2, cl.cltypes.uchar2); v.fill(256)
    through_a_kernel((1, 255))
    through_a_kernel((1, 256))
"""


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def cases():
    pairs = list(itertools.product(DTYPES, SCALARS))
    chooser = random.Random(126)
    for code in lines(WITH_EVERY_PAIR):
        yield from ((code, *pair) for pair in pairs)
    for code in lines(WITH_SOME_PAIRS):
        yield from ((code, *pair) for pair in FIXED_PAIRS + chooser.sample(pairs, 3))
    for code in lines(WITHOUT_A_SCALAR):
        yield from ((code, dtype, "None") for dtype in ("i1", "f4"))


class Foreign:
    """Passes for the array of a CUDA library."""

    def __init__(self, array):
        self.array = array

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, **keywords):
        assert keywords["dl_device"] == (1, 0)
        return self.array.__dlpack__(dl_device=(1, 0), max_version=(1, 0))


def describe(value):
    if isinstance(value, tuple | list):
        return [describe(each) for each in value]
    if not hasattr(value, "tolist"):
        return str(value)
    return f"{type(value).__name__ == 'Array'} {value.dtype} {value.shape} {value.tolist()}"


def run_the_program(folder):
    import numpy as np

    import anycl as cl
    import anycl.array as cla

    queue = cla.default_queue()

    def through_a_kernel(value):
        source = "kernel void put(global uchar2 *out, uchar2 value) { *out = value; }"
        kernel = cl.Program(queue.context, source).build().put
        kernel.set_scalar_arg_dtypes([None, cl.cltypes.uchar2])
        out = cla.zeros(queue, 1, cl.cltypes.uchar2)
        kernel(queue, 1, None, out, value)
        return out

    shared = {"np": np, "cl": cl, "cla": cla, "queue": queue, "Foreign": Foreign}
    shared |= {"through_a_kernel": through_a_kernel}
    outcomes = {}
    warnings.simplefilter("ignore")
    for code, dtype, scalar in cases():
        host = np.array([0, 1, 7, 100]).astype(dtype)
        names = shared | {"h": host, "a": cla.to_device(queue, host), "s": eval(scalar, shared)}
        statements, _, result = code.rpartition(";")
        try:
            exec(statements, names)
            outcome = describe(eval(result, names))
        except (ArithmeticError, TypeError, ValueError) as error:
            outcome = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
            outcome = outcome.__name__
        outcomes[f"{code} | {dtype} | {scalar}"] = outcome
    (folder / "outcomes.json").write_text(json.dumps(outcomes))

    record = np.dtype({"names": ["rank", "score"], "formats": ["i1", "f4"], "offsets": [0, 4]})
    hosts = [np.arange(6, dtype="f4").reshape(2, 3).T, np.array(True), np.empty((0, 2), "c8")]
    hosts += [np.array([(1, 0.5)], record), cl.cltypes.make_float3(1, 2, 3)]
    arrays = [cla.to_device(queue, host) for host in hosts]
    (folder / "arrays.txt").write_text(f"{describe(arrays)} {[a.strides for a in arrays]}\n")
    for protocol in (2, 4, 5):
        (folder / f"{protocol}.pickle").write_bytes(pickle.dumps(arrays, protocol))


def print_a_pickle(path):
    arrays = pickle.loads(path.read_bytes())
    print(describe(arrays), [array.strides for array in arrays])


def run(*command):
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("PYTHON", "PYOPENCL_", "NPY_"))
    }
    environment["PYOPENCL_CTX"] = "portable"
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_numpy_1_26_changes_nothing(tmp_path, wheel):
    old, new = tmp_path / "old", tmp_path / "new"
    for folder, numpy in ((old, "numpy==1.26.*"), (new, "numpy>=2.2")):
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/pip", "install", wheel, numpy)
        run(folder / "bin/python", __file__, folder)

    got, expected = (json.loads((each / "outcomes.json").read_text()) for each in (old, new))
    assert [(case, got[case], want) for case, want in expected.items() if got[case] != want] == []
    # The two could also agree in raising an error for everything.
    assert got["a + s | u1 | 300"] == got["a[:] = [s] * 4; a | u1 | 300"] == "OverflowError"
    assert got["np.result_type(a, s) | f4 | np.float64(0.1)"] == "float64"
    assert sum(str(each).endswith("Error") for each in got.values()) < len(got) / 3

    for (writer, reader), protocol in itertools.product([(old, new), (new, old)], (2, 4, 5)):
        read = run(reader / "bin/python", "-Werror", __file__, writer / f"{protocol}.pickle")
        assert read == (writer / "arrays.txt").read_text()


if __name__ == "__main__":
    path = Path(sys.argv[1])
    (run_the_program if path.is_dir() else print_a_pickle)(path)
