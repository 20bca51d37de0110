"""Runs a PyOpenCL program on anycl, unchanged."""

from __future__ import annotations

import os
import runpy
import sys
from types import ModuleType

from anycl import install_as_pyopencl

USAGE = """\
usage: python -m anycl SCRIPT [ARGUMENT...]
       python -m anycl -m MODULE [ARGUMENT...]
       python -m anycl -c CODE [ARGUMENT...]

Runs a program, and its child processes, with `pyopencl` standing for anycl."""


def _run_code(code: str) -> None:
    sys.modules["__main__"] = module = ModuleType("__main__")
    exec(compile(code, "<string>", "exec"), vars(module))


def main(arguments: list[str]) -> int:
    match arguments:
        case ["-h" | "--help"]:
            print(USAGE)
        case ["-m", module, *rest]:
            install_as_pyopencl()
            sys.argv = [module, *rest]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            install_as_pyopencl()
            sys.argv = ["-c", *rest]
            _run_code(code)
        case [script, *_] if os.path.exists(script):
            install_as_pyopencl()
            sys.argv = arguments
            if not sys.flags.safe_path:
                sys.path[0] = os.path.dirname(os.path.realpath(script))
            runpy.run_path(os.path.abspath(script), run_name="__main__")
        case [script, *_] if not script.startswith("-"):
            print(f"python -m anycl: there is no file {script!r}", file=sys.stderr)
            return 2
        case _:
            print(USAGE, file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
