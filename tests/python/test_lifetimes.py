"""An object keeps alive what it was made from. Intel's runtime refuses those handles otherwise."""

import numpy as np
import pytest
from helpers import READ_WRITE

import anycl as cl
import anycl.array as cla

pytestmark = pytest.mark.short

SOURCE = "kernel void seven(global int* x) { x[get_global_id(0)] = 7; }"

#: How to make a child of a context, and how to get from the child back to the context.
CHILDREN = {
    "queue": (cl.CommandQueue, lambda queue: queue.context),
    "buffer": (lambda c: cl.Buffer(c, READ_WRITE, 8), lambda buffer: buffer.context),
    "program": (lambda c: cl.Program(c, SOURCE), lambda program: program.build().context),
    "kernel": (lambda c: cl.Program(c, SOURCE).build().seven, lambda k: k.program.context),
    "event": (lambda c: cl.enqueue_marker(cl.CommandQueue(c)), lambda e: e.command_queue.context),
    "user event": (cl.UserEvent, lambda event: event.set_status(0) or event.context),
    "array": (lambda c: cla.empty(c, 2, np.int32), lambda array: array.data.context),
}


@pytest.mark.parametrize("kind", CHILDREN)
def test_a_context_serves_while_only_its_child_is_held(context, kind):
    make, context_of = CHILDREN[kind]
    child = make(cl.Context(context.devices))
    queue = cl.CommandQueue(context_of(child))
    assert cla.to_device(queue, np.int32([1, 2])).get().tolist() == [1, 2]


def test_a_sub_buffer_keeps_its_buffer(context):
    part = cl.Buffer(cl.Context(context.devices), READ_WRITE, 4096)[:64]
    assert part.associated_memobject.size == 4096
    assert part.context.devices == context.devices


def test_children_let_go_of_their_context(context):
    own = cl.Context(context.devices)
    before = own.reference_count
    children = [CHILDREN[kind][0](own) for kind in ("queue", "buffer", "program")]
    assert own.reference_count > before
    del children
    assert own.reference_count == before
