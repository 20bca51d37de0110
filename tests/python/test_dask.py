"""Device arrays as chunks, on a cluster of two worker processes."""

import os
import runpy
from pathlib import Path

import dask.array as da
import numpy as np
import psutil
import pytest
from dask.base import tokenize
from dask.distributed import Client
from dask.sizeof import sizeof

import anycl.array as cla
from anycl.dask import to_device, to_host

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples/dask_cluster.py"))
HOST = np.random.default_rng(0).integers(100, size=(8, 8)).astype(np.float32)


@pytest.fixture(scope="module")
def client():
    with EXAMPLE["local_cluster"]() as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def spread(client):
    """HOST on the devices, with its upper half on one worker and its lower half on the other."""
    halves = [
        client.persist(to_device(da.from_array(half, chunks=4)), workers=[worker])
        for half, worker in zip(np.split(HOST, 2), client.nthreads(), strict=True)
    ]
    return da.concatenate(halves)


def test_the_example_runs_on_loopback_alone(client):
    assert EXAMPLE["fit"]() == pytest.approx([2, -3, 5], abs=0.01)
    processes = [psutil.Process(), *map(psutil.Process, client.run(os.getpid).values())]
    sockets = [socket for process in processes for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "expression",
    [
        "x + x.T",
        "x[1:7:2, ::-1]",
        "x.sum(axis=0)",
        "x @ x",
        "np.concatenate([x, x], axis=1)",
        "rechunk(x, (8, 3))",
    ],
)
def test_chunks_stay_on_the_device_and_give_numpys_answers(client, spread, expression):
    result = eval(expression, {"np": np, "x": spread, "rechunk": da.rechunk}).persist()
    chunks = result.to_delayed().ravel()
    kinds = client.gather([client.submit(type, client.compute(chunk)) for chunk in chunks])
    assert {*kinds, type(result._meta)} == {cla.Array}
    expected = eval(expression, {"np": np, "x": HOST, "rechunk": lambda x, chunks: x})
    np.testing.assert_array_equal(to_host(result).compute(), expected, strict=True)


def test_a_chunk_from_another_worker_joins_those_that_are_there(client):
    one, other = client.nthreads()
    there = client.submit(lambda: cla.to_device(cla.default_queue(), HOST), workers=[one])
    here = client.submit(
        lambda x: x + cla.to_device(cla.default_queue(), HOST), there, workers=[other]
    )
    assert isinstance(here.result(), cla.Array)
    np.testing.assert_array_equal(here.result().get(), 2 * HOST)
    assert set(client.who_has([there])[there.key]) == {one, other}


def test_dask_can_weigh_and_name_an_array(queue):
    x = cla.to_device(queue, HOST)
    assert sizeof(x) - sizeof(x[:0]) == HOST.nbytes
    assert sizeof(np.broadcast_to(x, (1000, 8, 8))) == sizeof(x)
    assert tokenize(x) == tokenize(cla.to_device(cla.default_queue(), HOST))
    assert len({tokenize(each) for each in (x, x[1:], x.view(np.int32), HOST)}) == 4


def test_what_cannot_become_chunks_is_refused():
    for convert in (to_device, to_host):
        with pytest.raises(TypeError, match=r"takes a Dask array, but got numpy\.ndarray"):
            convert(HOST)
    with pytest.raises(TypeError, match="has no mask"):
        to_device(da.ma.masked_less(da.from_array(HOST), 50))


def test_dask_is_optional(pocl_machine):
    code = """
        import sys
        sys.modules["dask"] = None
        import anycl.array
        try:
            import anycl.dask
        except ImportError as error:
            print(error.__notes__)
    """
    assert "pip install" in pocl_machine.run(code)
