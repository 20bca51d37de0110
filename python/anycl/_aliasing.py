"""Answering to the name `pyopencl`."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

import anycl

#: It holds a module `pyopencl` for child processes, and the metadata of such a distribution.
#: That is an egg-info folder, as the build backend drops any dist-info folder from a wheel.
_ALIAS_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "_alias")


def _own_name(alias: str) -> str:
    return "anycl" + alias.removeprefix("pyopencl")


class _AliasImporter:
    """Gives anycl's own module objects, so that each class and registry exists once."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] != "pyopencl":
            return None
        from importlib.util import find_spec

        own = find_spec(_own_name(name))
        if own is None:
            return None
        spec = ModuleSpec(name, self, origin=own.origin)  # type: ignore[arg-type]
        spec.submodule_search_locations = own.submodule_search_locations
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # An import gives what is in sys.modules afterwards. Returning the module from
        # create_module() instead would overwrite its __spec__.
        sys.modules[module.__name__] = importlib.import_module(_own_name(module.__name__))


def install_as_pyopencl() -> None:
    """Makes `import pyopencl` and its submodules give anycl's, here and in child processes.

    Call it before anything imports the real PyOpenCL. `importlib.metadata` then finds a
    distribution of that name too.
    """
    present = sys.modules.get("pyopencl")
    if present is anycl:
        return
    if present is not None and hasattr(present, "get_platforms"):
        raise ImportError("PyOpenCL is imported already; call install_as_pyopencl() before that")
    sys.meta_path.insert(0, _AliasImporter())
    sys.modules["pyopencl"] = anycl
    anycl.__version__ = anycl.VERSION_TEXT

    # Subprocesses inherit the variable, and multiprocessing passes on the list.
    inherited = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    if _ALIAS_FOLDER not in inherited:
        os.environ["PYTHONPATH"] = os.pathsep.join([_ALIAS_FOLDER, *inherited])
    if _ALIAS_FOLDER not in sys.path:
        sys.path.insert(0 if sys.flags.safe_path else 1, _ALIAS_FOLDER)
