"""The OpenCL runtime API, which `anycl` exports: devices, queues, memory, programs and kernels."""

import os

#: The folder of the package `anycl`, which holds the command and the OpenCL C headers.
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
