"""Runs the pages' Python and C++. A block may use what earlier ones of its page have defined."""

import os
import re
import subprocess
import sys

import pytest
from pages import BUILD, PAGES, pages_with

INCLUDE = re.compile(r"^#include [<\"].*", re.MULTILINE)


def run(*command, folder):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OCL_ICD_VENDORS": "libpocl.so.2",
        "POCL_CACHE_DIR": str(BUILD / "test-cache/pocl"),
        "PYTHONPATH": str(BUILD / "python"),
    }
    result = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("name", pages_with("python"))
def test_python(name, tmp_path):
    script = ""
    for block in PAGES[name].blocks_in("python"):
        # A traceback then has the page's line numbers.
        script += "\n" * (block.line - 1 - script.count("\n")) + block.code
    (tmp_path / "sample.py").write_text(script, encoding="utf-8")
    run(sys.executable, "sample.py", folder=tmp_path)


def build(source, program):
    compiler, *arguments = (BUILD / "tests/docs/compiler.txt").read_text().splitlines()
    program.with_suffix(".cpp").write_text(source, encoding="utf-8")
    run(compiler, program.with_suffix(".cpp"), *arguments, "-o", program, folder=program.parent)
    return program


def is_program(block):
    return "int main(" in block.code


def located(name, block):
    return f'#line {block.line} "{name}"\n{block.code}'


@pytest.fixture(scope="module")
def fragments(tmp_path_factory):
    """One program for all pages, as the headers are most of its cost. Its argument names a page."""
    body = ""
    for name in pages_with("cpp"):
        blocks = [block for block in PAGES[name].blocks_in("cpp") if not is_program(block)]
        # Each block opens a scope within the last one's, so it may also use a name afresh.
        scopes = "".join("{\n" + located(name, block) for block in blocks) + "}" * len(blocks)
        body += f'if (std::string_view(argv[1]) == "{name}") {{ {scopes} return 0; }}\n'
    includes = "\n".join(["#include <string_view>", *INCLUDE.findall(body)])
    source = f"{includes}\nint main(int, char** argv) {{\n{INCLUDE.sub('', body)}return 1;\n}}\n"
    return build(source, tmp_path_factory.mktemp("samples") / "fragments")


@pytest.mark.parametrize("name", pages_with("cpp"))
def test_cpp(name, fragments, tmp_path):
    run(fragments, name, folder=tmp_path)
    for block in filter(is_program, PAGES[name].blocks_in("cpp")):
        run(build(located(name, block), tmp_path / "whole"), folder=tmp_path)
