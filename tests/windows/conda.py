"""Real conda environments with the real PyOpenCL, for the machine under Wine.

Python is conda-forge's. PyOpenCL and Khronos's loader come from PyOpenCL's own wheels, as not every
mirror of conda-forge has their Windows builds.
"""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass

from wine import BUILD, ROOT, windows_path


@dataclass(frozen=True)
class Release:
    python: str
    #: With all that they need, as pip would choose dependencies for the Python that runs it.
    packages: str

    def install(self):
        """Returns the prefix, which later runs reuse."""
        prefix = BUILD / f"conda/{self.python}"
        stamp = prefix / "installed-by-pip"
        if stamp.exists() and stamp.read_text() == self.packages:
            return prefix
        shutil.rmtree(prefix, ignore_errors=True)
        subprocess.check_call(
            [ROOT / "scripts/conda-env", prefix, "win-64", f"python={self.python}"]
        )
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        pip += ["--no-deps", "--no-compile", "--ignore-requires-python"]
        pip += ["--platform", "win_amd64", "--python-version", self.python]
        pip += ["--target", prefix / "Lib/site-packages"]
        subprocess.check_call([*pip, *self.packages.split()])
        stamp.write_text(self.packages)
        return prefix


#: This PyOpenCL imports plain OpenCL.dll.
_OF_2022 = (
    "pyopencl==2022.2.4 numpy==1.21.6 pytools==2022.1.12 platformdirs==4.0.0"
    " typing_extensions==4.7.1"
)
#: These two search System32 before the environment.
PYTHON_3_7 = Release("3.7.12", _OF_2022)
EARLY_3_8 = Release("3.8.12", _OF_2022)
#: This one searches the environment first.
LATE_3_8 = Release("3.8.20", _OF_2022)
#: This PyOpenCL brings Khronos's loader with it, under a name of its own.
CURRENT = Release(
    "3.13",
    "pyopencl==2026.1.5 numpy==2.4.6 pytools==2026.1.1 platformdirs==4.16.0"
    " typing_extensions==4.16.0 siphash24==1.9",
)


def carried_loader(prefix):
    [loader] = prefix.glob("Lib/site-packages/pyopencl.libs/opencl-*.dll")
    return loader


class Conda:
    """An activated environment in the test's folder."""

    def __init__(self, windows, release):
        self.windows = windows
        self.prefix = windows.folder / "Ana & conda"
        # Hard links are quick. So a test may add, move or delete a file, but not write into one.
        shutil.copytree(release.install(), self.prefix, copy_function=os.link)
        # Wine's own C++ runtime has to serve, as conda's imports more than Wine has.
        for runtime in list(self.prefix.rglob("msvcp140.dll")):
            runtime.unlink()
        self.python = self.prefix / "python.exe"
        [self.extension] = self.prefix.glob("Lib/site-packages/pyopencl/_cl.*.pyd")
        windows.environment["CONDA_PREFIX"] = windows_path(self.prefix)
        windows.environment["WINEPATH"] = windows_path(self.prefix / "Library/bin")

    def install_loader(self):
        """Puts Khronos's loader where conda's khronos-opencl-icd-loader does."""
        loader = carried_loader(CURRENT.install())
        return self.windows.write(self.prefix / "Library/bin/OpenCL.dll", loader.read_bytes())

    def run(self, script, **variables):
        return self.windows.run(self.python, self.windows.write("script.py", script), **variables)

    def unresolved_imports(self):
        """The functions for which Windows would refuse the module. Wine only logs them."""
        result = self.run("import pyopencl; print('imported')", WINEDEBUG="-all,warn+module")
        assert result.output == "imported\n", result.errors[-2000:]
        return set(re.findall(r"(?i)No implementation for opencl\S*\.dll\.(\w+)", result.errors))
