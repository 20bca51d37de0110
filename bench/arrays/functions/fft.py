"""Fourier transforms."""

from collections.abc import Callable
from typing import Any

import numpy as np

from functions.case import Case

#: Takes a count of elements, and returns a shape that has about so many.
ShapeRule = Callable[[int], tuple[int, ...]]


def rows(length: int) -> ShapeRule:
    return lambda count: (max(count // length, 1), length)


def cube(ndim: int) -> ShapeRule:
    return lambda count: (1 << (count.bit_length() - 1) // ndim,) * ndim


def half_spectrum(shape_for: ShapeRule) -> ShapeRule:
    return lambda count: (*shape_for(count)[:-1], shape_for(count)[-1] // 2 + 1)


def transform(name: str, label: str, shape_for: ShapeRule, dtype: str) -> Case:
    """The input has a quarter of the scale's elements."""

    def inputs(random: np.random.Generator, size: int) -> list[Any]:
        shape = shape_for(size // 4)
        values = random.standard_normal(shape, "float32").astype(dtype)
        if name.startswith("irfft"):
            # Libraries differ in what they make of a spectrum that no real signal has.
            values[..., [0, -1]] = 0
        return [values]

    return Case(f"{name}, {label}, {dtype}", inputs, lambda xp, x: getattr(xp.fft, name)(x))


CASES = [
    transform("fft", "rows of 1024", rows(1024), "complex64"),
    transform("fft", "rows of 1009", rows(1009), "complex64"),
    transform("fftn", "a cube", cube(3), "complex64"),
    transform("fft2", "a square", cube(2), "complex64"),
    transform("ifft", "one row", cube(1), "complex64"),
    transform("fft", "rows of 1024", rows(1024), "complex128"),
    transform("ifft2", "a square", cube(2), "complex128"),
    transform("rfft", "rows of 1024", rows(1024), "float32"),
    transform("rfft2", "a square", cube(2), "float32"),
    transform("rfft2", "a square", cube(2), "float64"),
    transform("irfft2", "a square", half_spectrum(cube(2)), "complex64"),
]
