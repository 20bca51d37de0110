"""The devices, files, settings and names of anycl.numpy."""

import inspect
import io
import re
import runpy
import threading
from pathlib import Path

import numpy
import pytest

import anycl as cl
import anycl.array as cla
import anycl.numpy as np


@pytest.fixture(autouse=True)
def on_the_device_under_test(context):
    with np.default_device(context):
        yield


@pytest.mark.parametrize(
    "steps",
    [
        "import anycl.numpy as xp; a = xp.ones(3); queue = cl.CommandQueue(some_context())",
        "import anycl.numpy as xp; queue = cl.CommandQueue(some_context()); a = xp.ones(3)",
        "queue = cl.CommandQueue(some_context()); import anycl.numpy as xp; a = xp.ones(3)",
    ],
)
def test_arrays_mix_with_those_of_the_default_context(pocl_machine, steps):
    code = f"some_context = cl.create_some_context; {steps}; print(a + cl.array.ones(queue, 3))"
    assert pocl_machine.run(code) == "[2. 2. 2.]"


def test_without_the_namespace_each_default_context_is_new(pocl_machine):
    code = "print(len({cl.create_some_context(), cl.array.default_queue().context, cl._csc()}))"
    assert pocl_machine.run(code) == "3"


def test_importing_loads_no_driver_and_arrays_load_no_namespace(machine):
    code = """
        import sys, anycl.array
        print([name for name in sys.modules if "on_demand" in name or "anycl.numpy" in name])
        import anycl.numpy
    """
    assert machine.run(code) == "[]"


def test_a_device_can_be_named_in_several_ways(queue):
    other = cl.Context([queue.device])
    assert np.ones(1, "f4", device=queue).device is queue
    assert np.ones(1, "f4", device=other).device == np.zeros(1, "f4", device=other).device
    assert np.arange(2, device=other).context == other
    for name in queue.device, queue.device.name:
        assert np.asarray([1], device=name).device.device == queue.device
    with pytest.raises(cl.RuntimeError, match="no device matches 'abacus'"):
        np.ones(1, device="abacus")
    with pytest.raises(TypeError, match="but got float"):
        np.ones(1, device=1.5)


def test_a_block_chooses_the_device_for_its_thread_alone(queue):
    outside, seen = np.ones(1, "f4"), []
    with np.default_device(queue):
        thread = threading.Thread(target=lambda: seen.append(np.ones(1, "f4").device))
        thread.start()
        thread.join()
        assert np.cumsum([1, 2]).device is np.linspace(0, 1, dtype="f4").device is queue
        assert (outside + 1).device is outside.device
    assert seen == [cla.default_queue()]
    assert np.ones(1, "f4").device is outside.device


def test_an_array_moves_as_a_view_within_a_context_and_else_as_a_copy(queue):
    a, other = np.arange(3), cl.Context([queue.device])
    near, far = a.to_device(queue), np.asarray(a, device=other)
    a += 1
    assert (near.tolist(), far.tolist(), far.context) == ([1, 2, 3], [0, 1, 2], other)
    assert np.zeros_like(a, device=other).context == np.astype(a, "i1", device=other).context
    with pytest.raises(ValueError, match="without a copy"):
        np.asarray(a, device=other, copy=False)


UNASKED = [
    numpy.asarray,
    lambda a: numpy.array([a, a]),
    lambda a: numpy.arange(3)[a > 0],
    lambda a: numpy.add(a, 1, out=numpy.zeros(3, int)),
    lambda a: numpy.zeros(3).__setitem__(..., a),
]


@pytest.mark.parametrize("copy_to_host", UNASKED)
def test_an_unasked_copy_warns_or_raises(copy_to_host, monkeypatch):
    a = np.arange(3)
    copy_to_host(a)
    with np.host_copies("warn"), pytest.warns(np.HostCopyWarning, match=r"shape \(3,\)") as caught:
        copy_to_host(a)
    assert caught[0].filename == __file__ or copy_to_host is numpy.asarray
    monkeypatch.setenv("ANYCL_HOST_COPIES", " Raise ")
    with pytest.raises(np.HostCopyError):
        copy_to_host(a.view(cla.Array))
    with np.host_copies("allow"):
        copy_to_host(a)


def test_a_copy_that_is_asked_for_passes():
    a = np.arange(3)
    with np.host_copies("raise"):
        assert a.tolist() == a.get().tolist() == np.asnumpy([a[0], 1, 2]).tolist() == [0, 1, 2]
        assert (str(a), float(a[1])) == ("[0 1 2]", 1)
        np.testing.assert_array_equal(a, [a[0], 1, 2])
        with pytest.raises(AssertionError):
            np.testing.assert_allclose(a, desired=a + 1)


def test_a_wrong_setting_is_named(monkeypatch):
    monkeypatch.setenv("ANYCL_HOST_COPIES", "never")
    with pytest.raises(ValueError, match=r"ANYCL_HOST_COPIES must be .* but got 'never'"):
        numpy.asarray(np.arange(3))
    with pytest.raises(ValueError, match="but got 'never'"):
        np.host_copies("never")


@pytest.mark.parametrize("xp", [np, numpy])
def test_files_are_numpys_own(xp, tmp_path):
    host = numpy.arange(6, dtype="f4").reshape(2, 3).T
    a, text = np.asarray(host), io.StringIO()
    with np.host_copies("raise"):
        xp.save(tmp_path / "a", a)
        xp.savez(tmp_path / "plain", a, b=a[0, 1])
        xp.savez_compressed(tmp_path / "small", a, b=a[0, 1])
        xp.savetxt(text, a, fmt="%g", delimiter=",")
    numpy.testing.assert_array_equal(numpy.load(tmp_path / "a.npy"), host, strict=True)
    loaded = np.load(tmp_path / "a.npy", mmap_mode="r")
    assert (type(loaded), loaded.strides, loaded.tolist()) == (np.ndarray, a.strides, a.tolist())
    for name in "plain.npz", "small.npz":
        with np.load(tmp_path / name) as archive:
            assert {key: each.tolist() for key, each in archive.items()} == {
                "arr_0": host.tolist(),
                "b": 3,
            }
    for read in np.loadtxt, np.genfromtxt:
        assert read(text.getvalue().splitlines(), "f4", delimiter=",").tolist() == host.tolist()


def test_a_file_of_the_other_byte_order_or_of_objects_loads(tmp_path):
    numpy.save(tmp_path / "big", numpy.array([1, 2], ">i4"))
    numpy.save(tmp_path / "settings", {"steps": 3})
    assert (np.load(tmp_path / "big.npy") + 1).tolist() == [2, 3]
    assert np.load(tmp_path / "settings.npy", allow_pickle=True).item() == {"steps": 3}
    with pytest.raises(ValueError, match="cannot write through"):
        np.load(tmp_path / "big.npy", "r+")


def test_what_is_missing_is_named():
    with pytest.raises(AttributeError, match=r"numpy\.nditer has no version for the device"):
        _ = np.nditer
    with pytest.raises(AttributeError, match=r"has no attribute 'summ'$"):
        _ = np.summ
    with pytest.raises(TypeError, match=r"sum\(\) got an unexpected keyword argument 'axes'"):
        np.sum([1], axes=0)


def test_a_descending_sort_is_stable():
    a = np.array([2, 1, 2, 3, 1], "i4")
    assert np.sort(a, descending=True).tolist() == [3, 2, 2, 1, 1]
    assert np.argsort(a, descending=True).tolist() == [3, 0, 2, 1, 4]


def parameters_of(function):
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):
        return {}


def test_each_function_is_documented_and_takes_numpys_arguments():
    functions = {name: getattr(np, name) for name in np.__all__ if hasattr(numpy, name)}
    functions = {name: each for name, each in functions.items() if inspect.isfunction(each)}
    assert len(functions) > 150
    faults = []
    for name, function in functions.items():
        ours, theirs = parameters_of(function), parameters_of(getattr(numpy, name))
        if not function.__doc__:
            faults.append(f"{name} has no docstring")
        if any(each.kind is each.VAR_KEYWORD for each in ours.values()):
            continue
        named = [each for each in theirs.values() if each.kind in (1, 3)]
        faults += [f"{name}({each.name}=)" for each in named if each.name not in ours]
    # `ndmax` is for objects, `einsum_call` is private, and the rest belong to generalised ufuncs.
    lacking = r"\((ndmax|einsum_call|axes|axis|keepdims|order|subok|signature)=\)"
    faults = [
        each
        for each in faults
        if not re.fullmatch(f"(array|einsum_path|matmul|vec...|matvec){lacking}", each)
    ]
    assert not faults, " ".join(faults)


def test_the_manual_lists_the_names_of_today():
    root = Path(__file__).parents[2]
    page = runpy.run_path(str(root / "scripts/write_function_table.py"))["page"]()
    is_current = (root / "docs/functions.md").read_text(encoding="utf-8") == page
    assert is_current, "run scripts/write_function_table.py docs/functions.md"


def test_numpys_own_modules_can_be_imported_by_this_path():
    from anycl.numpy.exceptions import AxisError
    from anycl.numpy.ma import masked
    from anycl.numpy.polynomial import Polynomial

    assert AxisError is numpy.exceptions.AxisError
    assert masked is numpy.ma.masked and Polynomial is numpy.polynomial.Polynomial


def test_annotations_can_be_imported_as_from_numpy():
    from anycl.numpy.typing import ArrayLike, NDArray

    assert NDArray[np.float32].__origin__ is np.ndarray
    assert np.typing.ArrayLike is ArrayLike
