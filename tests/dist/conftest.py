"""The results of `make dist`, on the systems that they are for. `make test-dist` runs these."""

import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).absolute().parents[2]
sys.path += [str(SOURCE / folder) for folder in ("scripts", "tests/install", "tests/machines")]
pytest.register_assert_rewrite("roots", "routes", "venvs")

from roots import file_of, wheel_pattern  # noqa: E402
from venvs import Venv  # noqa: E402


@pytest.fixture
def wheel():
    return file_of(wheel_pattern())


@pytest.fixture
def venv(tmp_path, wheel):
    return Venv(tmp_path)
