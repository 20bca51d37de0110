"""Whole programs in plain NumPy style, and some single operations, which every library runs.

Each function takes the library's namespace and its arrays, and returns an array or a tuple of them.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from program_inputs import Inputs

INTERIOR = np.s_[1:-1, 1:-1]


@dataclass(frozen=True)
class Program:
    name: str
    function: Callable[..., Any]
    inputs: Callable[[Inputs], list[Any]]
    #: The function updates this many leading inputs in place, and returns them for its next call.
    updated_inputs: int = 0
    #: This bounds the norm of a result's error, relative to the norm of the result.
    tolerance: float = 1e-4


def store(array: Any, index: Any, value: Any) -> Any:
    """Assigns in place. JAX's arrays are immutable, so they get the functional form."""
    if hasattr(array, "at"):
        return array.at[index].set(value)
    array[index] = value
    return array


def neighbour_sum(grid: Any) -> Any:
    return grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]


def expression(xp: Any, x: Any, y: Any, z: Any) -> Any:
    return xp.sqrt(x * x + y * y) * z + 1


def normal_distribution(xp: Any, x: Any) -> Any:
    """Approximates the cumulative distribution by Abramowitz and Stegun's formula 26.2.17."""
    t = 1 / (1 + 0.2316419 * xp.abs(x))
    series = 1.330274429
    for coefficient in (-1.821255978, 1.781477937, -0.356563782, 0.319381530):
        series = coefficient + t * series
    upper_tail = xp.exp(-0.5 * x * x) * (1 / math.sqrt(2 * math.pi)) * t * series
    return xp.where(x > 0, 1 - upper_tail, upper_tail)


def black_scholes(xp: Any, spot: Any, strike: Any, expiry: Any) -> Any:
    rate, volatility = 0.02, 0.3
    deviation = volatility * xp.sqrt(expiry)
    d1 = (xp.log(spot / strike) + (rate + volatility**2 / 2) * expiry) / deviation
    asset = spot * normal_distribution(xp, d1)
    return asset - strike * xp.exp(-rate * expiry) * normal_distribution(xp, d1 - deviation)


def heat(xp: Any, initial: Any) -> Any:
    plate = initial.copy()
    for _ in range(4):
        plate = store(plate, INTERIOR, 0.25 * neighbour_sum(plate))
    return plate


def softmax(xp: Any, logits: Any) -> Any:
    weights = xp.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def n_body(xp: Any, x: Any, y: Any, z: Any, masses: Any) -> Any:
    dx, dy, dz = (position[None, :] - position[:, None] for position in (x, y, z))
    strength = masses[None, :] * (dx * dx + dy * dy + dz * dz + 0.01) ** -1.5
    return xp.stack([(offset * strength).sum(axis=1) for offset in (dx, dy, dz)])


def nearest_centre(xp: Any, points: Any, centres: Any) -> Any:
    distances = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)
    return distances.min(axis=1)


def mean_square_error(xp: Any, predicted: Any, observed: Any) -> Any:
    return ((predicted - observed) ** 2).mean()


def pendulums(xp: Any, angle: Any, velocity: Any) -> Any:
    step = 0.01
    for _ in range(100):
        velocity = velocity - step * xp.sin(angle)
        angle = angle + step * velocity
    return angle


def perceptron(xp: Any, batch: Any, hidden_weights: Any, output_weights: Any) -> Any:
    hidden = xp.maximum(batch @ hidden_weights - 1, 0)
    return hidden @ output_weights


def diffusion(xp: Any, field: Any) -> Any:
    for _ in range(4):
        vertical = xp.roll(field, 1, axis=0) + xp.roll(field, -1, axis=0)
        horizontal = xp.roll(field, 1, axis=1) + xp.roll(field, -1, axis=1)
        field = field + 0.1 * (vertical + horizontal - 4 * field)
    return field


def wave(xp: Any, height: Any, earlier: Any) -> Any:
    height, earlier = height.copy(), earlier.copy()
    for _ in range(4):
        curvature = neighbour_sum(height) - 4 * height[INTERIOR]
        later = 2 * height[INTERIOR] - earlier[INTERIOR] + 0.2 * curvature
        height, earlier = store(earlier, INTERIOR, later), height
    return height


def jacobi(xp: Any, guess: Any, source: Any) -> Any:
    solution = guess.copy()
    residuals = []
    for _ in range(4):
        improved = 0.25 * (neighbour_sum(solution) - source[INTERIOR])
        residuals.append(xp.abs(improved - solution[INTERIOR]).max())
        solution = store(solution, INTERIOR, improved)
    return solution, xp.stack(residuals)


def adam(xp: Any, weights: Any, mean: Any, variance: Any, gradient: Any) -> Any:
    """Takes the optimiser's tenth step. In JAX, an augmented assignment makes a new array."""
    mean *= 0.9
    mean += 0.1 * gradient
    variance *= 0.999
    variance += 0.001 * gradient * gradient
    weights -= 0.01 * (mean / (1 - 0.9**10)) / (xp.sqrt(variance / (1 - 0.999**10)) + 1e-8)
    return weights, mean, variance


def layer_normalisation(xp: Any, activations: Any, gain: Any, bias: Any) -> Any:
    centred = activations - activations.mean(axis=1, keepdims=True)
    variance = (centred * centred).mean(axis=1, keepdims=True)
    return centred / xp.sqrt(variance + 1e-5) * gain + bias


def conjugate_gradients(xp: Any, diagonal: Any, right_side: Any) -> Any:
    """Takes four steps on a periodic tridiagonal system, without forming its matrix."""
    solution = xp.zeros_like(right_side)
    residual, direction = right_side.copy(), right_side.copy()
    square = (residual * residual).sum()
    for _ in range(4):
        product = (diagonal + 2) * direction - xp.roll(direction, 1) - xp.roll(direction, -1)
        step = square / (direction * product).sum()
        solution += step * direction
        residual -= step * product
        square, last_square = (residual * residual).sum(), square
        direction = residual + (square / last_square) * direction
    return solution


def grey_image(xp: Any, pixels: Any) -> Any:
    colour = pixels.astype(np.float32) / 255
    grey = 0.299 * colour[..., 0] + 0.587 * colour[..., 1] + 0.114 * colour[..., 2]
    return xp.clip(280 * grey ** (1 / 2.2) - 10, 0, 255).astype(np.uint8)


def mandelbrot(xp: Any, columns: Any, rows: Any) -> Any:
    real, imaginary = 3 * columns[None, :] - 2.75, 3 * rows[:, None] - 2.25
    x = y = xp.zeros_like(real + imaginary)
    counts = xp.zeros_like(x, dtype=np.int32)
    for _ in range(12):
        is_bounded = x * x + y * y <= 4
        counts += is_bounded
        x, y = (
            xp.where(is_bounded, x * x - y * y + real, x),
            xp.where(is_bounded, 2 * x * y + imaginary, y),
        )
    return counts


def game_of_life(xp: Any, cells: Any) -> Any:
    for _ in range(4):
        columns = cells + xp.roll(cells, 1, axis=0) + xp.roll(cells, -1, axis=0)
        neighbours = columns + xp.roll(columns, 1, axis=1) + xp.roll(columns, -1, axis=1) - cells
        cells = ((neighbours == 3) | ((cells == 1) & (neighbours == 2))).astype(np.uint8)
    return cells


def transposed_copy(xp: Any, matrix: Any) -> Any:
    # JAX has no views, so each of its results is in C order.
    return matrix.T if hasattr(matrix, "at") else matrix.T.copy(order="C")


def vectors(count: int) -> Callable[[Inputs], list[Any]]:
    return lambda make: [make.floats(make.size) for _ in range(count)]


def grids(count: int) -> Callable[[Inputs], list[Any]]:
    return lambda make: [make.floats(make.side, make.side) for _ in range(count)]


def matmul(dtype: Any, tolerance: float) -> Program:
    def factors(make: Inputs) -> list[Any]:
        return [make.floats(make.side // 2, make.side // 2).astype(dtype) for _ in range(2)]

    return Program(f"matmul {dtype.__name__}", lambda xp, a, b: a @ b, factors, tolerance=tolerance)


PROGRAMS = [
    Program("expression", expression, vectors(3)),
    Program("black-scholes", black_scholes, vectors(3)),
    Program("heat", heat, grids(1)),
    Program("softmax", softmax, lambda make: [make.rows(1024)]),
    Program("n-body", n_body, lambda make: [make.floats(make.side) for _ in range(4)]),
    Program(
        "nearest centre",
        nearest_centre,
        lambda make: [make.floats(make.size // 256, 16), make.floats(16, 16)],
    ),
    Program("mean square error", mean_square_error, vectors(2)),
    Program("small steps", pendulums, lambda make: [make.floats(4096), make.floats(4096)]),
    Program(
        "perceptron",
        perceptron,
        lambda make: [
            make.floats(make.size // 4096, 512),
            make.floats(512, 2048),
            make.floats(2048, 512),
        ],
    ),
    Program("diffusion by roll", diffusion, grids(1)),
    Program("wave", wave, grids(2)),
    Program("jacobi", jacobi, grids(2)),
    Program("adam", adam, vectors(4), updated_inputs=3),
    Program(
        "layer normalisation",
        layer_normalisation,
        lambda make: [make.rows(1024), make.floats(1024), make.floats(1024)],
    ),
    Program("conjugate gradients", conjugate_gradients, vectors(2)),
    # These two round to integers, so a difference in the last bit changes a few of their results.
    Program(
        "grey image", grey_image, lambda make: [make.bytes(make.side, make.side, 3)], tolerance=1e-3
    ),
    Program(
        "mandelbrot",
        mandelbrot,
        lambda make: [np.sort(make.floats(make.side)) for _ in range(2)],
        tolerance=5e-3,
    ),
    Program("game of life", game_of_life, lambda make: [make.bytes(make.side, make.side) & 1]),
]

OPERATIONS = [
    matmul(np.float32, 1e-5),
    matmul(np.float64, 1e-12),
    matmul(np.float16, 5e-3),
    Program("transposed copy", transposed_copy, grids(1), tolerance=0),
    Program(
        "gather",
        lambda xp, values, positions: values[positions],
        lambda make: [make.floats(make.size), make.positions(make.size // 4)],
        tolerance=0,
    ),
]

BY_NAME = {program.name: program for program in PROGRAMS + OPERATIONS}
