"""Uses what a wheel needs VkFFT and the host's LAPACK for, and prints whether each is right."""

import os

import numpy

import anycl.numpy as np

# On a CPU, NumPy's own library would otherwise do the transform.
os.environ["ANYCL_KERNEL_VARIANT"] = "gpu"

host = numpy.float32([[4, 1, 0, 2], [1, 3, 1, 0], [0, 1, 5, 1], [2, 0, 1, 6]])
for compute in (lambda xp, a: xp.fft.fft(a), lambda xp, a: xp.linalg.eigvalsh(a)):
    print(numpy.allclose(compute(np, np.asarray(host)).get(), compute(numpy, host), atol=1e-4))
