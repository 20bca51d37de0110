"""The drivers that pip installs with anycl, where the machine's own are out of sight."""

import json

import pytest
from roots import PLATFORM, PYTHON_PROGRAM


@pytest.mark.parametrize(("extra", "platform"), [("pocl", PLATFORM), ("intel", "Intel(R) OpenCL")])
def test_the_error_names_an_extra_that_gives_a_working_device(venv, extra, platform):
    venv.hide_system_drivers()
    venv.install("anycl")
    assert f'-m pip install "anycl[{extra}]"' in venv.python(PYTHON_PROGRAM, status=1)
    venv.run("pip", "install", f"anycl[{extra}]")
    assert venv.python(PYTHON_PROGRAM) == platform
    (device,) = json.loads(venv.run("anycl", "doctor", "--json"))["devices"]
    assert device["works"] and device["platform"] == platform
