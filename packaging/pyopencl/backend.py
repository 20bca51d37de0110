"""Builds the wheel `pyopencl`, which makes that name stand for anycl.

Its version, its pin and its modules are derived from the checkout, so none can fall behind.
"""

import base64
import hashlib
import re
import runpy
import tomllib
import zipfile
from pathlib import Path

HERE = Path(__file__).absolute().parent
ROOT = HERE.parents[1]
PACKAGE = ROOT / "python/anycl"

#: Once the first has run, anycl answers for all names. The others are for type checkers, and for
#: a thread that imports a submodule while the first is being read.
MODULE = '''\
"""This is not PyOpenCL. Importing it gives `{name}`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from {name} import *
else:
    import anycl

    anycl._runtime.aliasing.hand_over(globals())
'''

WHEEL = "Wheel-Version: 1.0\nGenerator: anycl\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _modules() -> dict[str, str]:
    """By their paths in the wheel: the public modules, and the private ones that dependants use."""
    modules = {"pyopencl/py.typed": ""}
    for source in sorted(PACKAGE.rglob("*.py")):
        path = source.relative_to(PACKAGE)
        name = ".".join(("anycl", *path.with_suffix("").parts)).removesuffix(".__init__")
        if "._" not in name or name in ("anycl._cl", "anycl._cluda", "anycl._mymako"):
            modules[f"pyopencl/{path.as_posix()}"] = MODULE.format(name=name)
    return modules


def _metadata(version: str) -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    cmake = (ROOT / "CMakeLists.txt").read_text("utf-8")
    (anycl,) = re.findall(r"project\(anycl\s+VERSION ([0-9.]+)", cmake)
    template = (HERE / "METADATA.in").read_text("utf-8")
    return template.format(version=version, anycl=anycl, python=project["requires-python"])


def _record(path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
    return f"{path},sha256={digest},{len(content)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    version = runpy.run_path(str(PACKAGE / "version.py"))["VERSION_TEXT"] + "+anycl"
    info = f"pyopencl-{version}.dist-info"
    files = _modules() | {
        f"{info}/METADATA": _metadata(version),
        f"{info}/WHEEL": WHEEL,
        f"{info}/licenses/LICENSE": (ROOT / "LICENSE").read_text("utf-8"),
    }
    records = "".join(_record(path, text.encode()) for path, text in files.items())
    files[f"{info}/RECORD"] = f"{records}{info}/RECORD,,\n"

    name = f"pyopencl-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, text in files.items():
            # The entry's date is fixed, so that each build gives the same bytes.
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return name
