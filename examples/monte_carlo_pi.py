"""Estimates pi from the share of random points that fall inside a circle."""

import numpy as np

import anycl as cl
from anycl.clrandom import PhiloxGenerator

queue = cl.CommandQueue(cl.create_some_context())
x, y = PhiloxGenerator(queue.context, seed=1).uniform(queue, (2, 1_000_000), np.float32)

inside = x * x + y * y < 1
print(f"pi is about {4 * int(inside.sum()) / inside.size:.2f}")
