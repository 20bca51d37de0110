"""Fits a linear model to data that lies on the devices of a Dask cluster's workers.

python dask_cluster.py [SCHEDULER]      without an address, it starts two workers here
"""

import sys

import dask.array as da
import numpy as np
from dask.distributed import Client, LocalCluster

from anycl.dask import to_device, to_host


def local_cluster() -> LocalCluster:
    """Two worker processes, which only this machine can reach."""
    return LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


def fit() -> np.ndarray:
    # Each worker draws its own rows, of three inputs and a noisy output, for its own device.
    random = da.random.default_rng(0)
    inputs = random.standard_normal((40_000, 3), chunks=(10_000, 3))
    output = inputs @ np.array([2, -3, 5]) + random.normal(0, 0.1, 40_000, chunks=10_000)
    table = da.hstack([inputs, output[:, None]]).rechunk({1: 4})
    rows = to_device(table.astype(np.float32))

    # Only the sixteen numbers of the normal equations come back.
    products = to_host(rows.T @ rows).compute()
    return np.linalg.solve(products[:3, :3], products[:3, 3])


if __name__ == "__main__":
    with Client(sys.argv[1] if sys.argv[1:] else local_cluster()):
        print("the weights are", fit().round(1))
