import inspect

import numpy as np

import anycl as cl
import anycl.array as cla
from anycl.array import _registry

COMPLETE = cl.command_execution_status.COMPLETE
READ_WRITE = cl.mem_flags.READ_WRITE


def upload(context, array):
    return cl.Buffer(context, READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def download(queue, buffer, dtype):
    array = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, array, buffer)
    return array


def forwarding_methods():
    """Maps the name of each Array method to the function of that name and the same parameters."""

    def parameters(function):
        _, *others = inspect.signature(function).parameters.values()
        return [(each.name, each.kind, each.default) for each in others]

    return {
        name: function
        for name, method in vars(cla.Array).items()
        if name not in ("ravel", "sort") and inspect.isfunction(method)
        if (function := _registry.find(vars(np).get(name)))
        if parameters(method) == parameters(function)
    }
