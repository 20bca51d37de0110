"""Spreads heat over a plate whose top edge is held at 100 degrees."""

import numpy as np

import anycl as cl
import anycl.array as cla

queue = cl.CommandQueue(cl.create_some_context())
plate = cla.zeros(queue, (33, 33), np.float32)
plate[0] = 100

for _ in range(2000):
    neighbours = plate[:-2, 1:-1] + plate[2:, 1:-1] + plate[1:-1, :-2] + plate[1:-1, 2:]
    plate[1:-1, 1:-1] = neighbours / 4

# By symmetry, the centre settles at a quarter of the edge's temperature.
print(f"the centre is at {plate[16, 16]:.1f} degrees")
