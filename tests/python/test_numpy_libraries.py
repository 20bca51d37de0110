"""Other libraries take an ndarray, and give what they give for NumPy's."""

import io
from pathlib import Path

import numpy
import pytest
from matplotlib.figure import Figure

import anycl.numpy as np


@pytest.mark.usefixtures("needs_float64")
def test_the_data_stay_on_the_device(driver):
    pytest.importorskip("xarray")
    program = Path(__file__).with_name("array_api_libraries.py")
    result = driver.python(program, SCIPY_ARRAY_API="1", PYOPENCL_NO_CACHE="1")
    assert result.returncode == 0, result.stdout + result.stderr
    assert "PCA" in result.stdout


@pytest.mark.parametrize(
    "code",
    [
        "axes.hist(X[:, :2]); axes.bar(x[:3], x[1:4]); axes.axhline(x.mean())",
        "figure.add_subplot(projection='3d').plot_surface(X, X.T, X * X.T)",
    ],
)
def test_matplotlib_draws_the_same_picture(context, code):
    def picture(xp):
        figure, pixels = Figure((1, 1), 60), io.BytesIO()
        x = xp.arange(8, dtype="f4")
        exec(code, {"figure": figure, "axes": figure.gca(), "x": x, "X": x + x[:, None] * 2})
        figure.savefig(pixels, format="raw")
        return pixels.getvalue()

    with np.default_device(context):
        assert picture(np) == picture(numpy)
