"""A pytest plugin for silx's tests: SciPy downloads their picture, but PyWavelets ships it."""

import importlib


def pytest_configure() -> None:
    shipped = importlib.import_module("pywt.data").ascent
    vars(importlib.import_module("scipy.datasets"))["ascent"] = shipped
