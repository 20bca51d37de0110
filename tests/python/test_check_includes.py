"""The linter that keeps includes on the architecture's arrows."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("file", "line", "complaint"),
    [
        ("src/array/a.cpp", '#include "os/files.hpp"', ""),
        ("src/os/posix/a.cpp", "#include <sys/stat.h>", ""),
        ("src/os/a.cpp", '#include "discovery/log.hpp"', "'os' must not use 'discovery'"),
        ("src/loader/a.cpp", '#include "../runtime/call.hpp"', "must not use 'runtime'"),
        ("src/runtime/a.cpp", "#include <anycl/array/array.hpp>", "must not use 'array'"),
        ("include/anycl/queue.hpp", '#include "runtime/call.hpp"', "a private one"),
        ("src/doctor/a.cpp", "#include <unistd.h>", "only 'os' may include"),
        ("src/doctor/a.cpp", "#include <iostream>", "only 'cli' may include"),
        ("src/array/a.cpp", "#include <nanobind/nanobind.h>", "only 'python' may include"),
        ("src/cli/a.cpp", "#if defined(_WIN32)", "only 'os' may ask"),
        ("src/novel/a.cpp", "", "no row for 'novel'"),
    ],
)
def test_it_names_each_include_against_the_arrows(tmp_path, file, line, complaint):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / file).parent.mkdir(parents=True)
    (tmp_path / file).write_text(line)
    command = [sys.executable, ROOT / "scripts/check_includes.py", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == bool(complaint)
    assert complaint in result.stderr
