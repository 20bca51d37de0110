import runpy
import subprocess
from pathlib import Path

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


@pytest.mark.usefixtures("context")
def test_cpp_example():
    words = subprocess.check_output([BUILD / "bin/example_arrays"]).split()
    assert int(words[0]) / int(words[2]) == pytest.approx(0.0455, abs=0.002)


@pytest.mark.short
def test_copy_example(driver):
    result = subprocess.run([BUILD / "bin/example_copy"], env=driver.environment)
    assert result.returncode == 0
