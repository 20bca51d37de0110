"""Runs the pages' Python and C++. A block may use what earlier ones of its page have defined."""

import hashlib
import os
import re
import shutil
import subprocess
import sys

import pytest
from pages import BUILD, PAGES, pages_with

INCLUDE = re.compile(r"^#include [<\"].*", re.MULTILINE)
#: llvmpipe prints this for any kernel that reads a struct parameter under a condition.
DRIVER_CHATTER = re.compile(r"^MESA: warning: Treating load_kernel_arg .*\n", re.MULTILINE)


def run(*command, folder):
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder),
        "OCL_ICD_VENDORS": "libpocl.so.2",
        "POCL_CACHE_DIR": str(BUILD / "test-cache/pocl"),
        "PYTHONPATH": str(BUILD / "python"),
    }
    # scripts/on-driver chooses another driver than PoCL.
    if "ANYCL_TEST_DRIVER" in os.environ:
        environment = os.environ | environment | {"OCL_ICD_VENDORS": os.environ["OCL_ICD_VENDORS"]}
    result = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    result.stderr = DRIVER_CHATTER.sub("", result.stderr)
    return result


def run_python(name, folder):
    script = ""
    for block in PAGES[name].blocks_in("python"):
        # A traceback then has the page's line numbers.
        script += "\n" * (block.line - 1 - script.count("\n")) + block.code
    (folder / "sample.py").write_text(script, encoding="utf-8")
    return run(sys.executable, "sample.py", folder=folder)


@pytest.mark.parametrize("name", [name for name in pages_with("python") if name != "README.md"])
def test_python(name, tmp_path):
    run_python(name, tmp_path)


def test_readme_in_python(tmp_path):
    result = run_python("README.md", tmp_path)
    numbers = [float(number) for number in re.findall(r"[\d.]+", result.stdout)]
    assert numbers == pytest.approx([1.6094757, 2.3419937, 9, 10, 11])
    assert result.stderr == ""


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


def test_readme_in_cpp(tmp_path):
    (block,) = PAGES["README.md"].blocks_in("cpp")
    report = 'for (float root : roots) std::printf("%.3f ", root);\nstd::printf("%g", total);'
    includes = "\n".join(["#include <cstdio>", *INCLUDE.findall(block.code)])
    source = f"{includes}\nint main() {{\n{INCLUDE.sub('', block.code)}{report}\n}}\n"
    # Each driver runs the same program, which takes longer to compile than to run.
    program = BUILD / f"tests/docs/readme-{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    if (
        not program.exists()
        or program.stat().st_mtime < (BUILD / "lib/libanycl.so").stat().st_mtime
    ):
        shutil.move(build(source, tmp_path / "readme"), f"{program}.{os.getpid()}")
        os.replace(f"{program}.{os.getpid()}", program)
    result = run(program, folder=tmp_path)
    assert (result.stdout, result.stderr) == ("4.000 5.099 6.000 60", "")
