"""The command as one file. tests/dist runs the portable builds of it on other systems."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from routes import BUILD, attempt, require, run

PLATFORM = "Portable Computing Language"


@pytest.fixture(scope="module")
def anycl(tmp_path_factory):
    command = tmp_path_factory.mktemp("my downloads") / "anycl-linux"
    return shutil.copy(BUILD / "standalone/anycl", command)


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def unpacked(machine, anycl, cache):
    """The folder from which a program under `anycl run` gets the loader."""
    places = {"ANYCL_CACHE_DIR": str(cache), "TMPDIR": str(machine.folder)}
    return Path(machine.run(anycl, "run", "printenv", "LD_LIBRARY_PATH", **places).strip())


def test_the_doctor_and_run_contain_a_driver_that_crashes(machine, anycl):
    machine.check_command(anycl)


def test_the_other_commands_work(machine, anycl, folder):
    (folder / "a.cl").write_text("kernel void f(global int* x) { x[0] = unknown; }")
    assert "unknown" in machine.attempt(anycl, "check", folder / "a.cl").stdout
    assert PLATFORM in machine.run(anycl, "info")
    assert "libc.so.6" in machine.run(anycl, "deps", anycl)
    thorough = machine.attempt(anycl, "doctor", "--thorough", "--checks", "arithmetic", "--json")
    assert '"passed"' in thorough.stdout


def test_trace_and_sanitize_bring_their_layers(machine, anycl, cache):
    assert (unpacked(machine, anycl, cache) / "libanycl-layers.so").exists()
    places = {"ANYCL_CACHE_DIR": str(cache), "TMPDIR": str(machine.folder)}
    machine.run(anycl, "trace", "--json", "trace.json", "--", "clinfo", "-l", **places)
    assert json.loads((machine.folder / "trace.json").read_text())["calls"] > 0
    # Only the build of `make test` has this program.
    if (subject := BUILD / "bin/layers_subject").exists():
        result = machine.attempt(anycl, "sanitize", "--", subject, "write-past", **places)
        assert result.returncode == 1 and "buffer-overrun" in result.stderr


def test_the_doctor_unpacks_nothing(machine, anycl, cache):
    machine.attempt(anycl, "doctor", ANYCL_CACHE_DIR=str(cache))
    assert cache.exists()
    assert list(cache.rglob("*OpenCL*")) == []
    assert os.listdir(anycl.parent) == [anycl.name]


def test_in_the_helper_a_driver_that_links_to_a_loader_gets_ours(machine, anycl, folder):
    source = "int clGetKernelSuggestedLocalWorkSize(); void* p = clGetKernelSuggestedLocalWorkSize;"
    (folder / "a.c").write_text(source)
    run("cc", "-shared", "-fPIC", "a.c", BUILD / "lib/anycl/libOpenCL.so.1", "-oa.so", cwd=folder)
    reports = [
        machine.attempt(command, "doctor", "--json", OCL_ICD_VENDORS=str(folder / "a.so")).stdout
        for command in (anycl, BUILD / "bin/anycl")
    ]
    ids = [[finding["id"] for finding in json.loads(report)["findings"]] for report in reports]
    assert ids[0] == ids[1] and "driver-invalid" in ids[0]


def test_libraries_beside_it_stay_on_a_drivers_path(machine, anycl, folder):
    command = shutil.copy(anycl, folder)
    (folder / "lib").mkdir()
    (folder / "a.c").write_text("int x;")
    run("cc", "-shared", "-fPIC", "a.c", "-o", "lib/libneeded.so", cwd=folder)
    driver = shutil.copy(BUILD / "tests/mock/libanycl_mock_library.so", folder / "mock.so")
    run("patchelf", "--add-needed", "libneeded.so", driver)
    variables = {"OCL_ICD_VENDORS": str(driver), "LD_LIBRARY_PATH": str(folder / "lib")}
    assert "libneeded" not in machine.attempt(command, "doctor", **variables).stdout


@pytest.mark.parametrize("damage", ["bytes", "mode", "link", "absent"])
def test_run_restores_a_damaged_file(machine, anycl, cache, folder, damage):
    helper = unpacked(machine, anycl, cache) / "anycl-probe"
    assert helper.is_relative_to(cache)
    original = helper.read_bytes()
    if damage == "bytes":
        helper.write_bytes(original[:-1] + b"?")
    elif damage == "mode":
        helper.chmod(0o600)
    else:
        helper.unlink()
    (folder / "precious").write_text("kept")
    if damage == "link":
        helper.symlink_to(folder / "precious")
    assert unpacked(machine, anycl, cache) == helper.parent
    assert helper.read_bytes() == original and os.access(helper, os.X_OK)
    assert (folder / "precious").read_text() == "kept"


@pytest.mark.parametrize("open_one", ["parent", "parent/cache"])
def test_run_avoids_a_folder_that_others_can_change(machine, anycl, tmp_path, open_one):
    (tmp_path / "parent/cache").mkdir(parents=True)
    (tmp_path / open_one).chmod(0o777)
    assert unpacked(machine, anycl, tmp_path / "parent/cache").is_relative_to(machine.folder)


def test_run_avoids_a_path_that_the_linker_would_split(machine, anycl, folder):
    assert unpacked(machine, anycl, folder).is_relative_to(machine.folder)


@pytest.mark.parametrize("option", ["ro", "noexec"])
def test_the_home_may_be_read_only_or_noexec(machine, anycl, tmp_path, option):
    require("unshare")
    if attempt("unshare", "-rm", "true").returncode != 0:
        pytest.skip("this machine allows no private mounts")
    script = f'mount -t tmpfs -o {option} none "$HOME"; "$0" doctor || true; "$0" run clinfo -l'
    places = {"HOME": str(tmp_path), "TMPDIR": str(machine.folder)}
    output = machine.run("unshare", "-rm", "sh", "-ec", script, anycl, **places)
    assert "1 of 1 device" in output and "driver-crash" in output
    assert f"Platform #0: {PLATFORM}" in output


def test_a_fix_names_the_file_unless_it_is_on_the_path(machine, anycl, folder):
    (folder / "old.c").write_text("int clGetPlatformIDs() { return -1001; }")
    run("cc", "-shared", "-Wl,-soname,libOpenCL.so.1", "old.c", "-olibOpenCL.so.1", cwd=folder)

    def fix(**variables):
        arguments = "doctor", "--json", "--for", "clinfo"
        report = machine.attempt(anycl, *arguments, LD_LIBRARY_PATH=str(folder), **variables)
        findings = json.loads(report.stdout)["findings"]
        return next(each["fix"] for each in findings if each["id"] == "loader-outdated")

    command = f"{shlex.quote(str(anycl))} run -- {shutil.which('clinfo')}"
    assert command in fix()
    assert PLATFORM in machine.run("sh", "-c", command + " -l", LD_LIBRARY_PATH=str(folder))
    assert f"next: {shlex.quote(str(anycl))} doctor" in machine.run(anycl, "explain", "-1001")

    assert anycl.name in machine.attempt(anycl, "info", OCL_ICD_VENDORS=str(folder)).stderr
    shared = machine.attempt(anycl, "doctor", "--markdown", HOME=str(anycl.parent)).stdout
    assert "More: " in shared and str(anycl.parent) not in shared

    (folder / "anycl").symlink_to(anycl)
    assert anycl.name not in fix(PATH=f"{folder}:{os.environ['PATH']}")


@pytest.mark.parametrize("installed", [False, True])
def test_unpack_gives_an_application_the_loader(machine, anycl, folder, installed):
    for _ in range(2):
        machine.run(BUILD / "bin/anycl" if installed else anycl, "unpack", folder)
    assert sorted(os.listdir(folder)) == ["anycl-probe", "libOpenCL.so.1"]
    assert PLATFORM in machine.run("clinfo", "-l", LD_LIBRARY_PATH=str(folder))


def test_unpack_replaces_nothing_that_is_not_ours(machine, anycl, folder):
    (folder / "libOpenCL.so.1").write_text("a vendor's")
    refusal = machine.attempt(anycl, "unpack", folder)
    assert refusal.returncode == 1 and "not anycl's" in refusal.stderr
    assert [file.read_text() for file in folder.iterdir()] == ["a vendor's"]
    assert machine.attempt(anycl, "unpack", folder / "absent").returncode == 2
