"""Run with `ctest -L install`, or with `make test-packages` for the real packages and pip."""

import pytest

pytest.register_assert_rewrite("routes")

from routes import Machine  # noqa: E402


@pytest.fixture(scope="session")
def machine(tmp_path_factory):
    return Machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture
def folder(tmp_path):
    """Outside the checkout, with a space in its name."""
    (tmp_path / "a place").mkdir()
    return tmp_path / "a place"
