"""Finds the centres of three clouds of points."""

import numpy as np

import anycl as cl
import anycl.array as cla

queue = cl.CommandQueue(cl.create_some_context())
true_centres = np.array([[2, 2], [9, 3], [5, 8]], np.float32)
noise = np.random.default_rng(1).standard_normal((30_000, 2), np.float32)
points = cla.to_device(queue, np.tile(true_centres, (10_000, 1)) + noise)

centres = points[:3].copy()
for _ in range(10):
    distances = ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=2)
    nearest = distances.argmin(axis=1)
    for cluster in range(len(centres)):
        centres[cluster] = points[nearest == cluster].mean(axis=0)

print(np.round(centres, 1))
