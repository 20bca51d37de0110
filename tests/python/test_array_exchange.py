"""Arrays meet other libraries' arrays and other processes: DLPack, subclasses and pools."""

import ctypes
import operator

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla

RAMP = np.arange(4, dtype=np.float32)


def is_marked_as_copy(capsule):
    """DLManagedTensorVersioned starts with a version, two pointers and the flags."""
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    address = prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
    flags = ctypes.c_uint64.from_address(address + 8 + 2 * ctypes.sizeof(ctypes.c_void_p))
    return bool(flags.value & 2)


def test_dlpack_lends_the_buffer_and_copies_to_the_host(queue):
    a = cla.to_device(queue, np.arange(12, dtype=np.int32)).reshape(3, 4)[1:, ::2]
    view = cla.from_dlpack(a)
    view[0, 0] = -1
    assert a.tolist() == [[-1, 6], [8, 10]]
    assert np.from_dlpack(a, device="cpu").tolist() == a.tolist()
    assert cla.from_dlpack(np.arange(3), queue).tolist() == [0, 1, 2]
    assert cla.from_dlpack(a[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    ("keywords", "is_copy"),
    [
        ({}, False),
        ({"copy": False}, False),
        ({"copy": True}, True),
        ({"dl_device": (1, 0)}, True),
        ({"dl_device": (1, 0), "copy": True}, True),
    ],
)
def test_a_capsule_says_whether_it_holds_a_copy(queue, keywords, is_copy):
    capsule = cla.to_device(queue, RAMP).__dlpack__(max_version=(1, 0), **keywords)
    assert is_marked_as_copy(capsule) == is_copy


@pytest.mark.parametrize("copy", [None, False, True])
def test_from_dlpack_copies_only_if_it_may_or_must(queue, copy):
    beside, apart = cl.CommandQueue(queue.context), cl.CommandQueue(cl.Context([queue.device]))
    for device, expected in ((None, queue), (queue.device, queue), (beside, beside)):
        a = cla.to_device(queue, RAMP)
        result = cla.from_dlpack(a, device=device, copy=copy)
        result.set(-RAMP)
        assert (result.queue, a.tolist()) == (expected, (RAMP if copy else -RAMP).tolist())
    for source in (RAMP, cla.to_device(queue, RAMP)):
        if copy is False:
            with pytest.raises(BufferError, match="only as a copy"):
                cla.from_dlpack(source, device=apart, copy=copy)
        else:
            result = cla.from_dlpack(source, device=apart, copy=copy)
            assert (result.queue, result.tolist()) == (apart, RAMP.tolist())


def test_from_dlpack_names_a_wrong_device(queue):
    with pytest.raises(TypeError, match="CommandQueue or a Device, but got str"):
        cla.from_dlpack(RAMP, device="cpu")
    with pytest.raises(TypeError, match="only one of"):
        cla.from_dlpack(RAMP, queue, device=queue)


class Metres(np.ndarray):
    """As a library of units does, it answers only for operands that it knows."""

    def __array_ufunc__(self, ufunc, method, *inputs, **keywords):
        return NotImplemented


USES = [
    "a + other",
    "np.multiply(other, a)",
    "a < other",
    "operator.iadd(a, other)",
    "a @ other",
    "divmod(a, other)",
    "np.add(a, other, dtype='f4')",
    "np.add(a, a, out=other)",
    "np.multiply.outer(a, other)",
    "np.where(a > 1, a, other)",
    "np.concatenate([a, other])",
    "np.clip(a, other, 9)",
    "np.isclose(a, other)",
    "np.average(a, weights=other)",
    "np.searchsorted(a, other)",
    "a.dot(other)",
    "cla.maximum(a, other)",
    "cl.clmath.fmod(a, other)",
    "cl.fuse(lambda x, y: x + y)(a, other)",
]


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    "other", [np.ma.masked_equal(RAMP, 2), RAMP.view(Metres)], ids=["masked", "units"]
)
def test_an_operand_that_means_more_than_its_elements_is_refused(queue, use, other):
    names = {"np": np, "cl": cl, "cla": cla, "operator": operator, "a": cla.to_device(queue, RAMP)}
    with pytest.raises(TypeError):
        eval(use, names | {"other": other})


def test_a_masked_array_on_the_left_keeps_its_mask(queue):
    assert (np.ma.masked_equal(RAMP, 2) * cla.to_device(queue, RAMP)).tolist() == [0, 1, None, 9]


def test_a_subclass_with_its_own_arithmetic_gets_its_turn(queue):
    class Knowing(np.ndarray):
        def __array_ufunc__(self, *arguments, **keywords):
            return "ufunc"

        def __array_function__(self, *arguments, **keywords):
            return "function"

    a, other = cla.to_device(queue, RAMP), RAMP.view(Knowing)
    assert (a + other, np.add(a, other), np.dot(a, other)) == ("ufunc", "ufunc", "function")


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_a_subclass_that_is_only_its_elements_is_an_operand(queue, tmp_path):
    a = cla.to_device(queue, RAMP)
    np.save(tmp_path / "ramp.npy", RAMP)
    for other in (np.load(tmp_path / "ramp.npy", "r"), np.ma.array(RAMP), np.matrix(RAMP)):
        assert (a + other).ravel().tolist() == (2 * RAMP).tolist()
    with pytest.raises(TypeError, match=r"ambiguous with a numpy\.matrix"):
        a * np.matrix(RAMP).T


def test_a_forked_worker_reports_that_it_cannot_use_an_array(pocl_machine):
    code = """
        import multiprocessing, operator, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        a = cl.array.to_device(cl.CommandQueue(cl.Context()), np.arange(3))
        def unchanged(array):
            return array
        with multiprocessing.get_context("fork").Pool(1) as pool:
            for use in (len, np.sum, np.asarray, operator.neg, operator.methodcaller("get")):
                try:
                    pool.apply_async(use, [a]).get(100)
                except cl.Error as error:
                    print("after fork()" in str(error))
            print(pool.apply_async(unchanged, [a]).get(100).tolist() == [0, 1, 2])
    """
    assert pocl_machine.run(code).split() == ["True"] * 6
