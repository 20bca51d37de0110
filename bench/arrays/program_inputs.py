"""The programs' inputs. They are cut from one file of random numbers, which all libraries map."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any

import numpy as np


def random_floats(size: int) -> Any:
    """Returns enough numbers from 0.25 to 1.25 for the inputs of any program of this size."""
    numbers = np.random.default_rng(1).random(4 * size + (1 << 21), dtype=np.float32)
    numbers += np.float32(0.25)
    return numbers


def save(path: Path, size: int) -> None:
    np.save(path, random_floats(size))


def load(path: Path) -> Any:
    return np.asarray(np.load(path, mmap_mode="r"))


class Inputs:
    """Hands out consecutive parts of `numbers`, for one program of about `size` elements."""

    def __init__(self, numbers: Any, size: int) -> None:
        self.unused = numbers
        self.size = size
        self.side = round(math.sqrt(size))

    def floats(self, *shape: int) -> Any:
        part, self.unused = np.split(self.unused, [math.prod(shape)])
        return part.reshape(shape)

    def rows(self, length: int) -> Any:
        return self.floats(self.size // length, length)

    def bytes(self, *shape: int) -> Any:
        """Returns the second byte of each float, which lies in the middle of its mantissa."""
        return self.floats(math.prod(shape)).view(np.uint8)[1::4].copy().reshape(shape)

    def positions(self, count: int) -> Any:
        return np.random.default_rng(2).integers(0, self.size, count)
