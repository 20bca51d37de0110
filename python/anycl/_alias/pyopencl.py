"""This module is first on the PYTHONPATH of child processes, so their `pyopencl` is anycl too."""

import anycl

anycl.install_as_pyopencl()
