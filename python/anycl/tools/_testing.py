"""Parametrises pytest's tests over the devices."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from typing import Any

from anycl._runtime.device_selection import get_test_platforms_and_devices
from anycl._runtime.devices import Context, Device, Platform
from anycl.tools._memoize import clear_first_arg_caches

_FIXTURES = ("platform", "device", "ctx_factory", "ctx_getter")


class _ContextFactory:
    def __init__(self, device: Device) -> None:
        self.device = device

    def __call__(self) -> Context:
        # Some drivers allow few contexts, so those of earlier tests must go.
        clear_first_arg_caches()
        gc.collect()
        return Context([self.device])

    def __str__(self) -> str:
        return _label(self.device)


def _label(value: Any) -> str:
    """Returns a test id without an address, so that the workers of pytest-xdist agree on it."""
    if isinstance(value, Device):
        return f"{value.name.strip()} on {_label(value.platform)}"
    # Dependants add fixtures of their own, and label those with this function too.
    return value.name.strip() if isinstance(value, Platform) else str(value)


def get_pyopencl_fixture_arg_names(
    metafunc: Any, extra_arg_names: Sequence[str] | None = None
) -> list[str]:
    """Returns the names of the device fixtures that the test asks for."""
    return [
        name for name in (*_FIXTURES, *(extra_arg_names or ())) if name in metafunc.fixturenames
    ]


def get_pyopencl_fixture_arg_values() -> tuple[list[dict[str, Any]], Callable[[Any], str]]:
    """Returns the fixtures' values for each device to test, and a function that labels a value."""
    rows = []
    for platform, devices in get_test_platforms_and_devices():
        for device in devices:
            factory = _ContextFactory(device)
            rows.append(dict(zip(_FIXTURES, (platform, device, factory, factory), strict=True)))
    return rows, _label


def pytest_generate_tests_for_pyopencl(metafunc: Any) -> None:
    """Provides the fixtures `ctx_factory`, `device` and `platform`.

    Import it as `pytest_generate_tests`. Tests then run on each device that PYOPENCL_TEST selects,
    by default on all.
    """
    if names := get_pyopencl_fixture_arg_names(metafunc):
        rows, label = get_pyopencl_fixture_arg_values()
        metafunc.parametrize(names, [tuple(row[name] for name in names) for row in rows], ids=label)
