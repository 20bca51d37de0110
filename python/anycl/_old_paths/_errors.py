"""Pickles from release 0.1 name these exceptions in the module `anycl._errors`."""

from anycl._runtime.errors import _ArrayTooLargeError, _HostMemoryError
