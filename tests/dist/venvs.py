"""A virtual environment, whose pip finds the results of `make dist`."""

import json
import os
import subprocess
import sys
import textwrap

from roots import DIST


class Venv:
    def __init__(self, folder):
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        self.folder = folder
        self.variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "PYOPENCL_", "PYTEST_", "OCL_ICD_", "VIRTUAL_ENV"))
        } | {"IPYTHONDIR": str(folder / "ipython"), "JUPYTER_DATA_DIR": str(folder / "jupyter")}

    def run(self, program, *arguments, status=0, **variables):
        result = subprocess.run(
            [self.folder / "venv/bin" / program, *arguments],
            cwd=self.folder,
            env=self.variables | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return (result.stderr if status else result.stdout).strip()

    def python(self, code, **keywords):
        return self.run("python", "-I", "-c", textwrap.dedent(code), **keywords)

    def install(self, *arguments):
        self.run("pip", "install", "--find-links", DIST, *arguments)
        self.run("pip", "check")

    def versions(self, name="pyopencl"):
        listed = json.loads(self.run("pip", "list", "--format=json"))
        return [each["version"] for each in listed if each["name"] == name]
