"""Runs a PyOpenCL program on anycl, unchanged."""

from __future__ import annotations

import builtins
import os
import runpy
import sys
from types import ModuleType
from typing import NoReturn

from anycl import install_as_pyopencl

USAGE = """\
usage: python -m anycl SCRIPT [ARGUMENT...]
       python -m anycl COMMAND [ARGUMENT...]
       python -m anycl -m MODULE [ARGUMENT...]
       python -m anycl -c CODE [ARGUMENT...]
       python -m anycl [- [ARGUMENT...]]

Runs a program, and its child processes, with `pyopencl` standing for anycl.
A COMMAND is one that a Python package has installed, such as pytest.
The last form starts a prompt, or runs the program that is piped to it."""


def _run_code(code: str | bytes, origin: str, argv: list[str], **variables: str) -> None:
    install_as_pyopencl()
    sys.argv = argv
    if not sys.flags.safe_path:
        sys.path[0] = ""
    sys.modules["__main__"] = module = ModuleType("__main__")
    vars(module).update(variables, __builtins__=builtins)
    exec(compile(code, origin, "exec", dont_inherit=True), vars(module))


def _start_prompt(arguments: list[str]) -> NoReturn:
    """Starts a new interpreter, since no module provides all the features of Python's prompt."""
    import signal
    import subprocess

    install_as_pyopencl()
    options = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]
    if sys.flags.ignore_environment:
        # With -E, PYTHONPATH is ignored. After -c, Python 3.13 reads PYTHONSTARTUP despite -E.
        os.environ.pop("PYTHONSTARTUP", None)
        options += ["-i", "-c", "__import__('anycl').install_as_pyopencl()"]
        arguments = arguments[1:]
    elif sys.flags.interactive:
        options.append("-i")
    command = [sys.executable, *options, *arguments]
    if sys.platform != "win32":
        os.execv(sys.executable, command)
    # On Windows, execv() returns to the shell at once. The child gets Ctrl-C too, and handles it.
    signal.signal(signal.SIGINT, lambda *_: None)
    # An ordinary exit would start a second prompt under -i. The status must fit a signed number.
    status = subprocess.call(command)
    os._exit(status - (status >> 31 << 32))


def _is_runnable(path: str) -> bool:
    """Tests for a script. A folder without `__main__.py` must not hide a command of its name."""
    return os.path.exists(os.path.join(path, "__main__.py") if os.path.isdir(path) else path)


def _is_python_script(path: str) -> bool:
    with open(path, "rb") as file:
        first_line = file.readline(4096)
    return first_line.startswith(b"#!") and b"python" in first_line


def _prepare_for(script: str, arguments: list[str]) -> None:
    """Sets `sys.argv` and `sys.path` as Python does when it starts that script."""
    install_as_pyopencl()
    sys.argv = [script, *arguments]
    if not sys.flags.safe_path:
        sys.path[0] = os.path.dirname(os.path.realpath(script))


def _run_script(script: str, arguments: list[str]) -> None:
    _prepare_for(script, arguments)
    runpy.run_path(os.path.abspath(script), run_name="__main__")


def _run_command(name: str, arguments: list[str]) -> int | str | None:
    """Runs an installed console script, and returns a value for `sys.exit()`."""
    import shutil
    import sysconfig
    from importlib.metadata import entry_points

    own_scripts = sysconfig.get_path("scripts")
    for group in ("console_scripts", "gui_scripts"):
        for entry_point in entry_points(group=group, name=name):
            _prepare_for(os.path.join(own_scripts, name), arguments)
            status: int | str | None = entry_point.load()()
            return status

    script = shutil.which(name, path=own_scripts) or shutil.which(name)
    if script is not None and _is_python_script(script):
        _run_script(script, arguments)
        return 0
    problem = "no command of that name" if script is None else f"{script!r} is not a Python script"
    print(f"python -m anycl: there is no file {name!r}, and {problem}", file=sys.stderr)
    return 2


def main(arguments: list[str]) -> int | str | None:
    match arguments:
        case ["-h" | "--help"]:
            print(USAGE)
        case ["-m", module, *rest]:
            install_as_pyopencl()
            sys.argv = [module, *rest]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case ["-c", code, *rest]:
            _run_code(code, "<string>", ["-c", *rest])
        case [] | ["-", *_]:
            if os.isatty(0) or sys.flags.interactive:
                _start_prompt(arguments)
            program = sys.stdin.buffer.read() if sys.stdin else b""
            _run_code(program, "<stdin>", arguments or [""], __file__="<stdin>")
        case [script, *rest] if _is_runnable(script):
            _run_script(script, rest)
        case [command, *rest] if not command.startswith("-"):
            return _run_command(command, rest)
        case _:
            print(USAGE, file=sys.stderr)
            return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
