"""Fills the runtime's half of the table of hooks, which python/bindings/hooks.hpp describes."""

from anycl import _core
from anycl._runtime import errors, events, kernels, memory

_core.set_hooks(
    buffer_class=memory.Buffer,
    event_class=events.Event,
    kernel_class=kernels.Kernel,
    make_error=errors.error_for_code,
    describe_argument=kernels.describe_argument,
    warn_of_argument=errors.warn_of_argument,
    warn_of_exited_queue=errors.warn_of_exited_queue,
)
