"""Subclasses of Array, and its private names, as PyOpenCL's dependants use them."""

import copy

import numpy as np
import pytest

import anycl as cl
import anycl.array as cla

RAMP = np.arange(6, dtype=np.float32)

RESULTS = [
    lambda a: a + a,
    lambda a: 2 - a,
    lambda a: -a,
    lambda a: a[1:],
    lambda a: a[1],
    lambda a: a.reshape(2, 3),
    lambda a: a.copy(),
    lambda a: a.astype(np.int32),
    lambda a: a.with_queue(None),
    lambda a: cla.stack([a, a]),
    lambda a: np.expand_dims(a, 0),
    lambda a: np.split(a, 2)[1],
    lambda a: np.tile(a, 1),
    cla.empty_like,
    cla.zeros_like,
]


class WithAxes(cla.Array):
    """Like arraycontext's arrays."""

    def __init__(
        self, cq, shape, dtype, order="C", allocator=None, data=None, offset=0, strides=None,
        events=None, _fast=False, _size=None, _context=None, _queue=None, axes=None,
    ):  # fmt: skip
        super().__init__(
            cq, shape, dtype, order, allocator, data, offset, strides, events,
            _context=_context, _queue=_queue,
        )  # fmt: skip
        self.axes = axes or "?" * self.ndim


def ramp(kind, queue, **keywords):
    return kind(queue, 6, np.float32, data=cla.to_device(queue, RAMP).data, **keywords)


def test_arraycontext_constructs_each_result_with_axes_of_its_own(queue):
    a = ramp(WithAxes, queue, axes="x")
    for result in (make(a) for make in RESULTS):
        assert (type(result), result.axes) == (WithAxes, "?" * result.ndim)
    assert (a.axes, (a[2:4] + 1).tolist()) == ("x", [3, 4])


def test_xobjects_marks_an_array_but_not_its_results(queue):
    class Linked(cla.Array):
        mode = None

    a = ramp(Linked, queue)
    a.mode = "readonly"
    assert {(type(make(a)), make(a).mode) for make in RESULTS} == {(Linked, None)}


def test_reikna_passes_its_thread_on(queue):
    class OnThread(WithAxes):
        def _new_like_me(self, dtype=None, queue=None):
            return OnThread(self.queue, self.shape, dtype or self.dtype, axes=self.axes)

    a = ramp(OnThread, queue, axes="x")
    assert (a + a).axes == a.copy().axes == "x"


def test_pyclesperanto_replaces_methods_that_others_must_not_need(queue):
    class Image(cla.Array):
        astype = __getitem__ = __array_ufunc__ = None

    a = ramp(Image, queue)
    for result in (a.copy(), a.copy(queue), copy.copy(a), a.reverse().reverse(), a.conj()):
        assert result.tolist() == RAMP.tolist()
    assert a.view(np.complex64).conj().tolist() == [-1j, 2 - 3j, 4 - 5j]


def test_xobjects_replaces_methods_by_ones_without_parameters(queue, monkeypatch):
    old_get, old_copy = cla.Array.get, cla.Array.copy
    monkeypatch.setattr(cla.Array, "get", lambda self: old_get(self))
    monkeypatch.setattr(cla.Array, "copy", lambda self: old_copy(self))
    monkeypatch.setattr(cla.Array, "sum", lambda self: cla.sum(self).get())
    monkeypatch.setattr(cla.Array, "real", None)
    a = cla.to_device(queue, RAMP)
    assert (a.sum(), cla.dot(a, a).get(), cla.max(a).get(), abs(-a).get()[5]) == (15, 55, 5, 5)
    assert copy.copy(a.with_queue(None)).with_queue(queue).tolist() == RAMP.tolist()


def test_meshmode_makes_a_changed_array(queue):
    a = ramp(WithAxes, queue)[1:]
    view = a._new_with_changes(a.base_data, None, shape=(2, 1), strides=(8, 4))
    assert (view.axes, view.queue, view.tolist()) == ("??", queue, [[1], [3]])
    bits = a._new_with_changes(a.base_data, 0, dtype=np.int32, queue=None)
    assert (bits.queue, bits.get(queue).tolist()) == (None, RAMP[:5].view(np.int32).tolist())
    a._new_with_changes(None, 0).fill(9)
    assert a.tolist() == [1, 2, 3, 4, 5]
    assert a._new_with_changes(data=None, offset=0, shape=(0,), strides=(4,)).tolist() == []


@pytest.mark.parametrize("size", [0, 1, 129, 100_003])
def test_splay_suits_a_kernel_that_steps_by_the_global_size(queue, size):
    source = """kernel void count(global int *x, int n) {
        for (int i = get_global_id(0); i < n; i += get_global_size(0)) ++x[i];
    }"""
    kernel = cl.Program(queue.context, source).build().count
    counts = cla.zeros(queue, size, np.int32)
    sizes = cla._splay(queue.device, size, 8)
    group = min(8, queue.device.max_work_group_size)
    assert sizes == counts._get_sizes(queue, 8) and sizes[0] >= sizes[1] == (group,)
    kernel(queue, *sizes, counts.data, np.int32(size))
    assert counts.tolist() == [1] * size
