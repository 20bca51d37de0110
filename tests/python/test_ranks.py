"""Every way into anycl gives a rank the same device."""

import json
import subprocess

import pytest
from conftest import BUILD


@pytest.mark.parametrize(("rank", "expected"), [("1", "second"), ("2", "first")])
def test_all_parts_agree_on_a_ranks_device(machine, rank, expected):
    for name in ("first", "second"):
        machine.add_mock(name)
    # As under mpirun in a batch script.
    machine.environment |= {"SLURM_LOCALID": "0", "OMPI_COMM_WORLD_LOCAL_RANK": rank}

    def anycl(*arguments):
        command = [BUILD / "bin/anycl", *arguments]
        return subprocess.check_output(command, env=machine.environment, text=True)

    listing = anycl("run", "--device", "gpu:rank", "--", "clinfo", "-l")
    assert listing.count("Device #") == 1
    assert f"Device #0: {expected}" in listing

    machine.environment["ANYCL_DEVICES"] = "gpu:rank"
    assert machine.run("print(cl.create_some_context().devices[0].name)") == expected
    report = anycl("doctor", "--json")
    assert [device["name"] for device in json.loads(report)["devices"]] == [expected]
    assert f"for rank {rank} (OMPI_COMM_WORLD_LOCAL_RANK)" in report
