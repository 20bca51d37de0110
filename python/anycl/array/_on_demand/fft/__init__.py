"""Fourier transforms."""

from anycl import _core
from anycl.array._on_demand.fft._frequencies import fftfreq, fftshift, ifftshift, rfftfreq
from anycl.array._on_demand.fft._host_library import transform_mapped
from anycl.array._on_demand.fft._one_axis import fft, hfft, ifft, ihfft, irfft, rfft
from anycl.array._on_demand.fft._several_axes import (
    fft2,
    fftn,
    ifft2,
    ifftn,
    irfft2,
    irfftn,
    rfft2,
    rfftn,
)

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_core.fft.set_host_transform(transform_mapped)
