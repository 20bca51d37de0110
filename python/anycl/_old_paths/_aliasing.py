"""The `pyopencl` wheel of release 0.1 calls `anycl._aliasing.hand_over()`."""

from anycl._runtime.aliasing import hand_over
