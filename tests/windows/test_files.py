"""What the build makes, read from the files."""

import re
import subprocess
import zipfile

import pytest
from wine import BUILD, DIST, ROOT, long

PRIVATE = {"pei-x86-64": BUILD / "x64/lib/anycl", "pei-i386": BUILD / "x86/lib/anycl"}
TABLE = (ROOT / "src/api/functions.def").read_text()
SYSTEM_DLLS = {"advapi32.dll", "cfgmgr32.dll", "kernel32.dll", "msvcrt.dll"}


def inspect(tool, *arguments):
    command = [f"x86_64-w64-mingw32-{tool}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("kind", PRIVATE)
def test_the_exports_are_the_table_s_functions_undecorated(kind):
    headers = inspect("objdump", "-p", PRIVATE[kind] / "OpenCL.dll")
    names = headers.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    assert f"file format {kind}" in headers
    assert re.findall(r"\] (\S+)", names) == sorted(re.findall(r"\nANYCL_FUNCTION\((\w+)", TABLE))


def test_the_32_bit_functions_are_stdcall():
    symbols = inspect("nm", PRIVATE["pei-i386"] / "OpenCL.dll")
    popped = dict(re.findall(r" T _(cl\w+)@(\d+)", symbols))
    for name, count in re.findall(r"\nANYCL_FUNCTION\((\w+), (\d+)", TABLE):
        # A few arguments, such as flags, take 8 bytes.
        assert int(popped[name]) - 4 * int(count) in (0, 4)


def has_initialiser(folder):
    objects = list((BUILD / "x64" / folder).rglob("*.obj"))
    assert objects
    return ".ctors" in inspect("objdump", "-h", *objects)


def test_no_code_of_ours_runs_as_the_dll_loads():
    modules = ["text", "os", "api", "discovery", "dispatch", "loader"]
    assert [module for module in modules if has_initialiser(f"src/{module}")] == []
    assert has_initialiser("tests/windows/fixtures/CMakeFiles/mock.dir")


@pytest.mark.parametrize(
    "file",
    [DIST / "anycl.exe", pytest.param(BUILD / "dist32/anycl.exe", marks=long)]
    + [folder / name for folder in PRIVATE.values() for name in ("OpenCL.dll", "anycl-probe.exe")],
    ids=lambda file: str(file.relative_to(BUILD)),
)
def test_only_the_system_s_dlls_are_needed(file):
    needed = set(re.findall(r"DLL Name: (\S+)", inspect("objdump", "-p", file)))
    assert {"kernel32.dll"} <= {name.lower() for name in needed} <= SYSTEM_DLLS


@pytest.mark.parametrize(
    ("folder", "bits"), [(DIST, 64), pytest.param(BUILD / "dist32", 32, marks=long)]
)
def test_the_zip_holds_the_files_beside_it(folder, bits):
    (archive,) = map(zipfile.ZipFile, folder.glob(f"*-win{bits}.zip"))
    with archive:
        assert (
            len({name.partition("/")[0] for name in archive.namelist()} - {"include", "lib"}) == 5
        )
        for name in (
            "OpenCL.dll",
            "anycl.exe",
            "anycl-layers.dll",
            "anycl-probe.exe",
            "LICENSE.txt",
        ):
            assert archive.read(name) == (folder / name).read_bytes()
