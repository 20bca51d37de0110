"""Checks that includes follow the arrows in the table of docs/architecture.md.

Usage: check_includes.py [ROOT]
"""

from __future__ import annotations

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROW = re.compile(r"^\| `([a-z_]+)` \|[^|]*\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')
PLATFORM_TEST = re.compile(r"\s*#\s*(if|elif).*\b(_WIN32|_WIN64|__linux__|__MINGW32__)\b")

#: The one module that may include a library's headers, or None for any.
LIBRARIES = {
    "CL": None,
    "fmt": None,
    "nlohmann": None,
    "CLI": "cli",
    "iostream": "cli",
    "nanobind": "python",
    "Python.h": "python",
}


def read_arrows(page: str) -> dict[str, set[str]]:
    """For each module, all that it may use, directly or not. A cycle raises CycleError."""
    direct = {name: re.findall(r"`(\w+)`", uses) for name, uses in ROW.findall(page)}
    reach: dict[str, set[str]] = {}
    for name in graphlib.TopologicalSorter(direct).static_order():
        reach[name] = {name}.union(*(reach[used] for used in direct[name]))
    return reach


def module_of_public(header: str) -> str:
    """For a path below include/anycl."""
    if header.startswith("detail/") or header in ("opencl.hpp", "info.hpp"):
        return "api"
    if header in ("anycl.hpp", "array.hpp", "numpy.hpp"):
        return "algorithms"
    return "array" if header.startswith("array/") else "runtime"


def module_of(path: Path) -> str:
    if path.parts[0] == "include":
        return module_of_public("/".join(path.parts[2:]))
    return path.parts[1] if path.parts[0] == "src" else "python"


def needed_module(quote: str, header: str, modules: set[str]) -> str | None:
    first, _, rest = header.partition("/")
    if quote == '"':
        parts = [part for part in header.split("/")[:-1] if part != ".."]
        return parts[0] if parts and parts[0] in modules else None
    if first == "anycl":
        return module_of_public(rest)
    return None


def sole_user(header: str) -> str | None:
    """The module to which an outside header is confined, if any."""
    first = header.partition("/")[0]
    if first in LIBRARIES:
        return LIBRARIES[first]
    return "os" if header.endswith(".h") else None


def faults_in(path: Path, text: str, reach: dict[str, set[str]]) -> Iterator[str]:
    module = module_of(path)
    if module not in reach:
        yield f"{path}: docs/architecture.md has no row for '{module}'"
        return
    for number, line in enumerate(text.splitlines(), 1):
        if module != "os" and PLATFORM_TEST.match(line):
            yield f"{path}:{number}: only 'os' may ask which system this is"
        if not (found := INCLUDE.match(line)):
            continue
        quote, header = found.groups()
        needed = needed_module(quote, header, set(reach))
        if needed and needed not in reach[module]:
            yield f"{path}:{number}: '{module}' must not use '{needed}'"
        elif needed and quote == '"' and path.parts[0] == "include":
            yield f"{path}:{number}: a public header must not include a private one"
        elif quote == "<" and sole_user(header) not in (None, module):
            yield f"{path}:{number}: only '{sole_user(header)}' may include <{header}>"


def main(root: Path) -> int:
    reach = read_arrows((root / "docs/architecture.md").read_text(encoding="utf-8"))
    faults = [
        fault
        for folder in ("include", "src", "python/bindings")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".c", ".cpp", ".h", ".hpp", ".def")
        for fault in faults_in(path.relative_to(root), path.read_text(encoding="utf-8"), reach)
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
