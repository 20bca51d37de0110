"""Stands first on the PYTHONPATH of child processes, so that their `pyopencl` is anycl too."""

import anycl

anycl.install_as_pyopencl()
