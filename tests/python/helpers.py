import numpy as np

import anycl as cl

COMPLETE = cl.command_execution_status.COMPLETE
READ_WRITE = cl.mem_flags.READ_WRITE


def upload(context, array):
    return cl.Buffer(context, READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def download(queue, buffer, dtype):
    array = np.empty(buffer.size // np.dtype(dtype).itemsize, dtype)
    cl.enqueue_copy(queue, array, buffer)
    return array
