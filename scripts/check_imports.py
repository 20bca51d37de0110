"""Checks that the Python package's imports have no cycle and follow the layers of docs/python.md.

Imports inside functions and under TYPE_CHECKING count too. Stubs do not, as they never run.

Usage: check_imports.py [ROOT]
"""

from __future__ import annotations

import ast
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PACKAGE = "anycl"
ROW = re.compile(r"^\| (\d+) \|([^|]*)\|[^|]*\|$", re.MULTILINE)
#: These functions import a module whose name their caller supplies, or that a protocol asks for.
MAY_IMPORT_BY_NAME = {
    ("anycl", "__getattr__"),
    ("anycl._mymako", "__getattr__"),
    ("anycl._runtime.aliasing", "_module_for"),
    ("anycl._runtime.old_paths", "_look_up"),
    ("anycl.array._ndarray", "_namespace"),
    ("anycl.numpy", "_import_submodule"),
}


def read_layers(page: str) -> dict[str, int]:
    """Returns the layer of each module that the table names."""
    return {
        name: int(layer)
        for layer, names in ROW.findall(page)
        for name in re.findall(rf"`({PACKAGE}[\w.]*)`", names)
    }


def layer_of(module: str, layers: dict[str, int]) -> int | None:
    """A subpackage's row covers all the modules in it."""
    return layers.get(".".join(module.split(".")[:2]))


def find_modules(folder: Path) -> dict[str, Path]:
    """Returns each module's file. A compiled module is represented by its stub."""
    return {
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__"): path
        for pattern in ("*.pyi", "*.py")
        for path in sorted((folder / PACKAGE).rglob(pattern))
    }


def imported_names(node: ast.AST, package: str) -> list[str]:
    """Returns the absolute, dotted names that a statement in `package` imports."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    base = [package.rsplit(".", node.level - 1)[0]] if node.level else []
    return [".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names]


def modules_needed(name: str, importer: str, modules: dict[str, Path]) -> list[str]:
    """Returns the module that provides `name`, and the packages that importing it runs first."""
    parts = name.split(".")
    prefixes = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
    chain = [prefix for prefix in prefixes if prefix in modules]
    # The importer's own packages are running or have run already.
    return [each for each in chain[:-1] if not f"{importer}.".startswith(f"{each}.")] + chain[-1:]


def imports_by_name(module: str, tree: ast.Module) -> Iterator[int]:
    """Yields the lines that import by a string, which would hide an import from this check."""
    for statement in tree.body:
        if (module, getattr(statement, "name", "")) in MAY_IMPORT_BY_NAME:
            continue
        for node in ast.walk(statement):
            if isinstance(node, ast.Call):
                function = ast.unparse(node.func).rpartition(".")[2]
                if function in ("import_module", "__import__"):
                    yield node.lineno


def find_faults(root: Path) -> Iterator[str]:
    layers = read_layers((root / "docs/python.md").read_text(encoding="utf-8"))
    modules = find_modules(root / "python")
    graph: dict[str, list[str]] = {}
    for module, path in modules.items():
        where = path.relative_to(root)
        layer = layer_of(module, layers)
        if layer is None:
            yield f"{where}: docs/python.md gives no layer for '{module}'"
        if layer is None or path.suffix == ".pyi":
            continue
        tree = ast.parse(path.read_text(encoding="utf-8"))
        package = module if path.stem == "__init__" else module.rpartition(".")[0]
        imports = {
            needed: node.lineno
            for node in ast.walk(tree)
            if isinstance(node, ast.Import | ast.ImportFrom)
            for name in imported_names(node, package)
            for needed in modules_needed(name, module, modules)
        }
        graph[module] = list(imports)
        for needed, line in imports.items():
            if (layer_of(needed, layers) or 0) > layer:
                yield f"{where}:{line}: '{module}' must not import '{needed}' from a higher layer"
        for line in imports_by_name(module, tree):
            yield f"{where}:{line}: use an import statement instead of importing by a string"
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        yield "the imports form a cycle: " + " -> ".join(reversed(error.args[1]))


def main(root: Path) -> int:
    faults = list(find_faults(root))
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
