"""What add_subdirectory(anycl) leaves in its parent. test_from_source.py also builds it."""

import json
import re
import shlex

import pytest
from routes import SOURCE, consumer, files_in, run


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    return consumer(
        tmp_path_factory.mktemp("parent") / "a place",
        f"-DANYCL_SOURCE={SOURCE}",
        "-DANYCL_VKFFT=OFF",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    )


def test_the_parent_gets_headers_and_a_standard_and_no_other_flag(build):
    commands = json.loads((build / "compile_commands.json").read_text())
    (command,) = (entry["command"] for entry in commands if "copy.dir" in entry["command"])
    words = shlex.split(command)
    flags = {word for word in words if word.startswith("-")} - {"-o", "-c", "-isystem"}
    assert flags == {f"-I{SOURCE}/include", "-std=gnu++20"}
    assert words[-1] == str(build.parent / "copy.cpp")
    run(*words, "-fsyntax-only", cwd=build)


def test_its_cache_gains_only_our_options_and_what_was_found(build):
    cache = (build / "CMakeCache.txt").read_text()
    settings = re.findall(r"^(\w+):(?:BOOL|STRING|PATH)=", cache, re.MULTILINE)
    assert [name for name in settings if not re.search("^ANYCL_|^CMAKE_|_DIR$", name)] == []
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "CMAKE_UNITY_BUILD" not in cache


def test_it_gets_no_tests_examples_or_packages(build):
    assert "Total Tests: 0" in run("ctest", "--show-only", cwd=build)
    targets = run("ninja", "-t", "targets", "all", cwd=build)
    assert not re.search("^(example_|package:|\\w+_tests:)", targets, re.MULTILINE)


def test_it_installs_nothing_of_ours(build, folder):
    run("cmake", "--install", build, "--prefix", folder)
    assert files_in(folder) == {"share/copy.cpp"}
