"""What the files hold and need, read from the files."""

import json
import os
import re
import sys
import zipfile

import pytest
from make_dist import PYTHONS, TARGETS
from roots import DIST, file_of, wheel_pattern
from routes import Machine, consumer, run, the


@pytest.mark.parametrize("target", os.environ.get("TARGETS", "").split() or TARGETS)
def test_all_that_was_asked_for_is_there(target):
    """The other tests pass over a file that is missing."""
    pythons = set(os.environ.get("PYTHONS", "").split() or PYTHONS) - {"none"}
    patterns = ["anycl-*.?.tar.gz", "pyopencl-*.whl"]
    patterns += {
        "linux-x86_64": ["anycl-linux-x86_64", "*_amd64.deb", "*-linux-x86_64.tar.gz"],
        "linux-aarch64": ["anycl-linux-aarch64", "*_arm64.deb", "*-linux-aarch64.tar.gz"],
        "macos-arm64": ["anycl-macos-arm64"],
        "macos-x86_64": ["anycl-macos-x86_64"],
        "windows-x86_64": ["anycl-windows-x86_64.exe", "*-win64.zip"],
        "windows-x86": ["anycl-windows-x86.exe", "*-win32.zip"],
    }[target]
    for tag in TARGETS[target].wheel_platforms:
        patterns += [wheel_pattern("cp" + each.replace(".", ""), tag) for each in pythons]
    assert [pattern for pattern in patterns if len(list(DIST.glob(pattern))) != 1] == []


def test_the_checksums_cover_every_file():
    checked = run("sha256sum", "--check", "SHA256SUMS", cwd=DIST).splitlines()
    assert len(checked) == len(list(DIST.iterdir())) - 1


@pytest.mark.parametrize("target", TARGETS)
def test_the_command_is_under_8_mb(target):
    name = f"anycl-{target}" + (".exe" if TARGETS[target].is_windows else "")
    assert file_of(name).stat().st_size < 8_000_000


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_the_binaries_need_only_old_libraries(processor, tmp_path):
    run("tar", "-C", tmp_path, "-xf", file_of(f"anycl-*-linux-{processor}.tar.gz"))
    parts = [
        the(tmp_path, f"*/lib/anycl/{name}")
        for name in ("libOpenCL.so.1", "libanycl-layers.so", "anycl-probe")
    ]
    for file in [DIST / f"anycl-linux-{processor}", the(tmp_path, "*/bin/anycl"), *parts]:
        tables = run("readelf", "--dynamic", "--version-info", file)
        needed = set(re.findall(r"Shared library: \[(\w+)", tables))
        assert {"libc", "libpthread"} <= needed <= {"libc", "libpthread", "libdl", "libm", "ld"}
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", tables))) <= 17
        assert "PATH" not in tables
    assert not the(tmp_path, "*/include/anycl/khronos/CL").is_symlink()
    # These are the newest that GCC 12's libstdc++ has.
    tables = run("readelf", "--version-info", the(tmp_path, "*/lib/libanycl.so"))
    assert max(map(int, re.findall(r"GLIBCXX_3\.4\.(\d+)", tables))) <= 30
    assert max(map(int, re.findall(r"CXXABI_1\.3\.(\d+)", tables))) <= 13


@pytest.mark.parametrize("wheel", sorted(DIST.glob("*manylinux*.whl")), ids=lambda file: file.name)
def test_auditwheel_agrees_with_the_tag(wheel):
    report = json.loads(run(sys.executable, "-m", "auditwheel", "show", "--json", wheel))
    assert report["overall_tag"] in wheel.name
    assert report["external_libs"] == {}


@pytest.mark.parametrize("wheel", sorted(DIST.glob("anycl-*.whl")), ids=lambda file: file.name)
def test_a_wheel_has_only_its_own_module(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (module,) = (name for name in archive.namelist() if re.search(r"_core.*(so|pyd)$", name))
    assert wheel.name.split("-")[3].removeprefix("cp") + "-" in module


@pytest.mark.parametrize("architecture", ["amd64", "arm64"])
def test_the_deb_says_what_it_needs(architecture):
    fields = run("dpkg-deb", "--field", file_of(f"*_{architecture}.deb"))
    assert f"Architecture: {architecture}\n" in fields and "libc6 (>= 2.17)" in fields


def test_this_machine_s_compiler_builds_with_the_deb(tmp_path):
    run("dpkg-deb", "--extract", file_of("*_amd64.deb"), tmp_path / "root")
    assert os.listdir(tmp_path / "root") == ["usr"]
    build = consumer(tmp_path / "user", f"-DCMAKE_PREFIX_PATH={tmp_path}/root/usr")
    run("cmake", "--build", build)
    machine = Machine(tmp_path)
    machine.check_copy(build / "copy")
    machine.check_command(tmp_path / "root/usr/bin/anycl")
