"""A virtual environment, whose pip finds the results of `make dist`."""

import json
import os
import stat
import subprocess
import sys
import textwrap
from pathlib import Path

from roots import DIST


class Venv:
    def __init__(self, folder):
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        self.folder = folder
        self.launcher = []
        self.variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "PYOPENCL_", "PYTEST_", "OCL_ICD_", "VIRTUAL_ENV"))
        } | {"IPYTHONDIR": str(folder / "ipython"), "JUPYTER_DATA_DIR": str(folder / "jupyter")}

    def hide_system_drivers(self):
        """anycl would adopt a PoCL that has no manifest, so an overlay hides its library too."""
        libraries = Path("/usr/lib/x86_64-linux-gnu")
        whiteouts = self.folder / "whiteouts"
        whiteouts.mkdir()
        for library in libraries.glob("libpocl*"):
            os.mknod(whiteouts / library.name, stat.S_IFCHR)
        script = f"""
            mount -t tmpfs none /etc/OpenCL
            mount -t overlay -o lowerdir={whiteouts}:{libraries} none {libraries}
            exec "$@"
        """
        self.launcher = ["unshare", "-Urm", "sh", "-ec", script, "sh"]

    def run(self, program, *arguments, status=0, **variables):
        result = subprocess.run(
            [*self.launcher, self.folder / "venv/bin" / program, *arguments],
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
