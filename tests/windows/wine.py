"""A Windows machine under Wine, driven from Linux.

Wine stubs missing imports, can exit 0 on a crash and has an OpenCL.dll of its own. So a test
asserts on output that only anycl gives. Every process there counts as elevated.

With ANYCL_TEST_WINDOWS_BITS=32 the machine, its Wine and its PoCL have 32 bits. That needs root.
"""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/windows"
long = pytest.mark.skipif(os.environ.get("ANYCL_TEST_LONG") != "1", reason="make test-all runs it")
IS_32_BIT = os.environ.get("ANYCL_TEST_WINDOWS_BITS") == "32"
TREE, DIST, PREFIX = (
    BUILD / name for name in (("x86", "dist32", "wine32") if IS_32_BIT else ("x64", "dist", "wine"))
)
FIXTURES = TREE / "fixtures"
#: A program of the other word size.
FOREIGN_HELPER = BUILD / ("x64" if IS_32_BIT else "x86") / "lib/anycl/anycl-probe.exe"
#: The results of `make dist`, if they are what is tested.
RELEASE = "ANYCL_TEST_DIST" in os.environ and Path(os.environ["ANYCL_TEST_DIST"]).absolute()
DRIVE_C = PREFIX / "drive_c"
SYSTEM32 = DRIVE_C / "windows/system32"
#: Wine's own OpenCL.dll, moved out of System32. The bridge needs it.
BUILTIN = PREFIX / "opencl.dll"
KHRONOS_KEY = r"HKLM\SOFTWARE\Khronos\OpenCL"

ENVIRONMENT = {
    "PATH": os.environ["PATH"],
    "HOME": str(PREFIX),
    "LC_ALL": "C.UTF-8",
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # No installers and no debugger. Without the last, Wine would run its own DLL in place of ours.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;opencl,ucrtbase=n,b",
}


#: Debian's Wine has no preloader, so Linux may put its heap where Windows keeps the shared user
#: data, and the process then ends without a word. Some containers forbid fixed addresses.
_FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]
_LAUNCHER = _FIXED_ADDRESSES if subprocess.run([*_FIXED_ADDRESSES, "true"]).returncode == 0 else []


def _with_32_bit_packages():
    """A launcher under which /usr has Debian's i386 packages too, with none installed."""
    sys.path.append(str(ROOT / "tests/machines"))
    from vendors import from_debian

    packages = from_debian("wine32")
    # The package's own script would make this file, without which Wine cannot make a prefix.
    zlib = "wine/i386-windows/zlib1.dll"
    shutil.copy(f"/usr/lib/x86_64-linux-gnu/{zlib}", packages / "usr/lib/i386-linux-gnu" / zlib)
    subprocess.run(["cp", "-aln", packages / "lib", packages / "usr"], check=True)
    # The machine may have a 32-bit libc of its own, and its LLVM has the same folder as that one.
    script = """
        mount -t overlay -o "lowerdir=/usr:$0" overlay /usr
        mount --bind /usr/lib/i386-linux-gnu/ld-linux.so.2 /lib/ld-linux.so.2
        LD_LIBRARY_PATH="$0/lib/llvm-15/lib:/usr/lib/i386-linux-gnu" exec "$@"
    """
    return ["unshare", "--mount", "sh", "-ec", script, packages / "usr"]


if IS_32_BIT:
    ENVIRONMENT["WINEARCH"] = "win32"
    _LAUNCHER += _with_32_bit_packages()


def windows_path(path):
    path = Path(path)
    if path.is_relative_to(DRIVE_C):
        return "C:\\" + "\\".join(path.relative_to(DRIVE_C).parts)
    return "Z:" + str(path).replace("/", "\\")


def _quietly(*command, check=True):
    # Wine's services would keep a pipe open for ever.
    nothing = subprocess.DEVNULL
    subprocess.run(
        [*_LAUNCHER, *command],
        env=ENVIRONMENT,
        stdin=nothing,
        stdout=nothing,
        stderr=nothing,
        check=check,
    )


def start():
    """Makes the prefix if need be, and keeps its server up, which saves a second on each run."""
    PREFIX.mkdir(parents=True, exist_ok=True)
    stop()
    _quietly("wineserver", "--persistent")
    _quietly("wine", "wineboot")
    if not BUILTIN.exists():
        _quietly("wine", "winecfg", "-v", "win10")
        shutil.move(SYSTEM32 / "opencl.dll", BUILTIN)


def stop():
    _quietly("wineserver", "--kill", check=False)
    _quietly("wineserver", "--wait")


@dataclass
class Result:
    #: Linux keeps the lowest byte only.
    status: int
    output: str
    errors: str


class Windows:
    """A machine with no driver and no OpenCL.dll, and an empty working folder, C:\\test."""

    folder = DRIVE_C / "test"

    def __init__(self):
        self._elsewhere = []
        self.clean()
        self.folder.mkdir()
        _quietly("wine", "reg", "delete", KHRONOS_KEY, "/f", check=False)
        self.environment = dict(ENVIRONMENT)
        self.command = DIST / "anycl.exe"
        self.cache = next(DRIVE_C.glob("users/*/AppData/Local")) / "anycl"
        shutil.rmtree(self.cache, ignore_errors=True)

    def clean(self):
        shutil.rmtree(self.folder, ignore_errors=True)
        for path in [SYSTEM32 / "OpenCL.dll", *self._elsewhere]:
            path.unlink(missing_ok=True)

    def write(self, path, contents):
        """`path` is relative to the working folder, or any Path. The file goes with the test."""
        path = self.folder / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        self._elsewhere.append(path)
        return path

    def copy(self, source, folder="."):
        return self.write(Path(folder) / source.name, source.read_bytes())

    def register(self, library, value=0, key="Vendors"):
        name = windows_path(library) if isinstance(library, Path) else library
        where = rf"{KHRONOS_KEY}\{key}"
        _quietly("wine", "reg", "add", where, "/v", name, "/t", "REG_DWORD", "/d", str(value), "/f")

    def mock(self, path, register=True, **scenario):
        """A mock driver. Keys are those of tests/mock/mock_driver.hpp, with _ for -:

        windows.mock("old.dll", version="1.1", without=["clRetainDevice"], fails_run="crash")
        """
        entries = "".join(
            f"{key.replace('_', '-')}={each}\x1e"
            for key, value in scenario.items()
            for each in (value if isinstance(value, list) else [value])
        ).encode()
        tail = entries + b"\x1f%d" % len(entries)
        library = self.write(path, (FIXTURES / "mock.dll").read_bytes() + tail)
        if register:
            self.register(library)
        return library

    def pocl(self, version=None, register=True):
        """The bridge to the host's PoCL. With `version`, it claims to be that old."""
        self.copy(BUILTIN, "pocl/wine")
        library = self.copy(FIXTURES / "bridge.dll", "pocl")
        if version:
            self.environment["BRIDGE_VERSION"] = version
        if register:
            self.register(library)
        return library

    def old_loader(self, version, folder=SYSTEM32):
        """An OpenCL.dll of 1.0, 1.2 or 2.0. Each call prints "the old loader was called"."""
        library = FIXTURES / f"loader-{version}.dll"
        return self.write(Path(folder) / "OpenCL.dll", library.read_bytes())

    def program(self, name, folder="app", loader=True):
        """A program of tests/windows/fixtures, by default with our DLL and helper beside it."""
        for file in ("OpenCL.dll", "anycl-probe.exe") if loader else ():
            self.copy(DIST / file, folder)
        return self.copy(FIXTURES / name, folder)

    def run(self, *arguments, input="", **variables):
        """A Path becomes a Windows path. Line ends come back as LF."""
        words = [windows_path(each) if isinstance(each, Path) else each for each in arguments]
        done = subprocess.run(
            [*_LAUNCHER, "wine", *words],
            cwd=self.folder,
            env=self.environment | variables,
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )
        # Wine sometimes says this of a thread that the process's exit has ended.
        errors = re.sub(r"wine client error:.*\n", "", done.stderr)
        return Result(done.returncode, done.stdout, errors)

    def anycl(self, *arguments, **options):
        return self.run(self.command, *arguments, **options)

    def devices(self, **variables):
        """The names that a program with our DLL beside it lists, and the loader's log."""
        result = self.run(self.program("list_devices.exe"), ANYCL_LOG="1", **variables)
        assert "anycl: " in result.errors
        return result.output.splitlines(), result.errors
