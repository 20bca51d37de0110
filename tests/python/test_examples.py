import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("monte_carlo_pi.py", "pi is about 3.14\n"),
        ("heat.py", "the centre is at 25.0 degrees\n"),
        ("k_means.py", "[[2. 2.]\n [9. 3.]\n [5. 8.]]\n"),
    ],
)
@pytest.mark.usefixtures("context")
def test_python_example(capsys, name, output):
    runpy.run_path(str(EXAMPLES / name))
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("shear_layer.py", "simulate(32, 0.5)"),
        (
            "deconvolution.py",
            "deconvolve(resolution_target(32), gaussian_transfer(32, 1), 3)",
        ),
        ("principal_components.py", "scores"),
    ],
)
@pytest.mark.usefixtures("needs_float64")
def test_a_numpy_example_differs_by_its_import_alone(driver, name, result):
    source = (EXAMPLES / name).read_text()
    run = f"""
        names = {{"__name__": "example"}}
        exec({source!r}.replace("anycl.numpy", "MODULE"), names)
        result = eval({result!r}, names)
        assert type(result).__module__ == "MODULE"
        np.save("MODULE.npy", result)
    """
    modules = "numpy", "anycl.numpy"
    driver.run("".join(run.replace('"MODULE', f'"{each}') for each in modules), MPLBACKEND="agg")
    expected, got = (np.load(driver.folder / f"{each}.npy") for each in modules)
    np.testing.assert_allclose(got, expected, atol=1e-9 * abs(expected).max(), strict=True)


@pytest.mark.usefixtures("context")
def test_cpp_example():
    words = subprocess.check_output([BUILD / "bin/example_arrays"]).split()
    assert int(words[0]) / int(words[2]) == pytest.approx(0.0455, abs=0.002)


@pytest.mark.short
def test_copy_example(driver):
    result = subprocess.run([BUILD / "bin/example_copy"], env=driver.environment)
    assert result.returncode == 0
