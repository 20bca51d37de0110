"""The form of a benchmark of one of NumPy's functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Case:
    name: str
    #: Makes the host's inputs from a generator and a scale, which is about their element count.
    inputs: Callable[[np.random.Generator, int], Sequence[Any]]
    #: Takes a library's namespace and the inputs on its device, and returns one array or several.
    run: Callable[..., Any]
    #: Each result may be this far from the peer's, relative to its norm. None compares nothing.
    tolerance: float | None = 1e-4
