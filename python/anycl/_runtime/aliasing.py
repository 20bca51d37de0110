"""Makes `import pyopencl` resolve to anycl."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from anycl._runtime import PACKAGE_FOLDER

#: This folder holds a module `pyopencl` for child processes, and that distribution's metadata.
#: The metadata is an egg-info folder, as the build backend drops any dist-info folder from a wheel.
_ALIAS_FOLDER = os.path.join(PACKAGE_FOLDER, "_alias")


def _own_name(alias: str) -> str:
    return "anycl" + alias.removeprefix("pyopencl")


def _module_for(alias: str) -> Any:
    """Returns the module of anycl that takes the place of PyOpenCL's module `alias`."""
    return importlib.import_module(_own_name(alias))


class _AliasImporter:
    """Resolves PyOpenCL's modules to anycl's own, so that each class and registry exists once."""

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
        hand_over(vars(module))


_IMPORTER = _AliasImporter()


def _install_alias() -> None:
    if _IMPORTER not in sys.meta_path:
        sys.meta_path.insert(0, _IMPORTER)
    anycl = _module_for("pyopencl")
    anycl.__version__ = anycl.VERSION_TEXT
    sys.modules["pyopencl"] = anycl


def hand_over(namespace: dict[str, Any]) -> None:
    """Replaces the `pyopencl` module that has these globals with anycl's module of that name."""
    name = namespace["__name__"]
    if sys.modules.get("pyopencl") is not _module_for("pyopencl"):
        _install_alias()
    sys.modules[name] = own = _module_for(name)
    # A thread that has waited for this import is given the module that was replaced.
    namespace.update(vars(own))


def install_as_pyopencl() -> None:
    """Makes `import pyopencl` and its submodules give anycl's, here and in child processes.

    Call it before anything imports the real PyOpenCL. `importlib.metadata` then finds a
    distribution of that name too.
    """
    anycl = _module_for("pyopencl")
    present = sys.modules.get("pyopencl")
    if present is anycl:
        return
    if present is not None and hasattr(present, "get_platforms"):
        raise ImportError("PyOpenCL is imported already; call install_as_pyopencl() before that")
    # An import of PyOpenCL that failed halfway has left some of its modules.
    for name in [name for name in list(sys.modules) if name.startswith("pyopencl.")]:
        del sys.modules[name]
    _install_alias()
    if present is not None:
        # The program may hold the empty package that the folder of pip's drivers imports as.
        vars(present).update(vars(anycl))

    # Subprocesses inherit the variable, and multiprocessing passes on sys.path.
    inherited = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    if _ALIAS_FOLDER not in inherited:
        os.environ["PYTHONPATH"] = os.pathsep.join([_ALIAS_FOLDER, *inherited])
    if _ALIAS_FOLDER not in sys.path:
        sys.path.insert(0 if sys.flags.safe_path else 1, _ALIAS_FOLDER)
