"""The linter that keeps the package's imports running one way."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
find_faults = runpy.run_path(str(ROOT / "scripts/check_imports.py"))["find_faults"]

#: Each case replaces one of these files, or adds one.
PACKAGE = {
    "__init__.py": "from anycl import _core",
    "_core.pyi": "import anycl",
    "array/__init__.py": "from anycl.array._high import name",
    "array/_high.py": "from anycl.array import _low",
    "array/_low.py": "from anycl import _core",
    "scan.py": "import anycl",
}
CYCLE = "anycl.array._high -> anycl.array._low"


@pytest.mark.parametrize(
    ("file", "code", "complaint"),
    [
        ("array/_low.py", "import numpy", ""),
        ("array/_low.py", "from anycl.array._high import name", "form a cycle"),
        ("array/_low.py", "from . import _high", "form a cycle"),
        ("array/_low.py", "from anycl.array import name", CYCLE),
        ("array/_low.py", "def f():\n    import anycl.array._high", "form a cycle"),
        ("array/_low.py", "if TYPE_CHECKING:\n    from ._high import name", "form a cycle"),
        ("array/_low.py", "importlib.import_module('anycl.array._high')", "by a string"),
        ("array/_low.py", "from anycl import scan", "_low.py:1: 'anycl.array._low' must not"),
        ("array/_low.py", "import anycl", "must not import 'anycl' from a higher layer"),
        ("novel.py", "", "no layer for 'anycl.novel'"),
    ],
)
def test_it_names_cycles_and_imports_from_higher_layers(tmp_path, file, code, complaint):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / "python/anycl/array").mkdir(parents=True)
    for name, text in (PACKAGE | {file: code}).items():
        (tmp_path / "python/anycl" / name).write_text(text)
    faults = "\n".join(find_faults(tmp_path))
    assert complaint in faults if complaint else faults == ""
