"""What the files for macOS hold and need, as LLVM's tools read them. None of them is run."""

import hashlib
import re
import struct
import zipfile

import pytest
from macos_sdk import OLDEST_MACOS, PROCESSORS
from make_dist import ROOT
from roots import DIST, file_of
from routes import run

FUNCTIONS = re.findall(
    r"^ANYCL_FUNCTION\((\w+)", (ROOT / "src/api/functions.def").read_text(), re.MULTILINE
)
#: What each file exports, by the start of its name.
EXPORTS = {
    "libOpenCL.1.dylib": {f"_{name}" for name in FUNCTIONS},
    "libanycl-layers.dylib": {"_clGetLayerInfo", "_clInitLayer"},
    "_core": {"_PyInit__core"},
    "anycl-": {"__mh_execute_header"},
}
MAGIC = bytes.fromhex("cffaedfe")


def objdump(file, *options):
    return run("llvm-objdump", "--macho", *options, file)


def check_signature(file):
    """The kernel kills an arm64 program if a page differs from the hash in its signature."""
    place = r"LC_CODE_SIGNATURE\s+cmdsize 16\s+dataoff (\d+)\s+datasize (\d+)"
    start, size = map(int, re.search(place, objdump(file, "--private-headers")).groups())
    data = file.read_bytes()
    assert start + size == len(data)
    # The layouts are those of CS_SuperBlob and CS_CodeDirectory, in the kernel's cs_blobs.h.
    magic, _, _, slot, offset = struct.unpack_from(">5I", data, start)
    assert (magic, slot) == (0xFADE0CC0, 0)
    directory = data[start + offset :]
    fields = struct.unpack_from(">9I4B", directory)
    magic, _, _, flags, hashes, _, _, count, limit, hash_size, _, _, page_bits = fields
    # Ad hoc and by the linker, so that Apple's tools sign it again when they change it.
    assert (magic, flags, limit, hash_size) == (0xFADE0C02, 0x20002, start, 32)
    page = 1 << page_bits
    pages = [data[at : min(at + page, limit)] for at in range(0, limit, page)]
    expected = b"".join(hashlib.sha256(each).digest() for each in pages)
    assert directory[hashes : hashes + 32 * count] == expected


def check(file, architecture):
    headers = objdump(file, "--private-headers")
    assert architecture.upper() in headers.split("Load command")[0]
    assert re.findall(r"minos (\S+)", headers) == [OLDEST_MACOS]
    assert re.findall(r"LC_\w*(?:LOAD|REEXPORT)\w*_DYLIB\s.*\s+name (\S+)", headers) == [
        "/usr/lib/libSystem.B.dylib"
    ]
    assert "LC_RPATH" not in headers
    # dyld would merge a weak C++ symbol with the program's own, of another libc++.
    assert "TWOLEVEL" in headers and not re.search("WEAK_DEFINES|BINDS_TO_WEAK", headers)
    if file.suffix == ".dylib":
        # This keeps dlclose() from unmapping a library into which drivers hold pointers.
        assert "MH_HAS_TLV_DESCRIPTORS" in headers
        assert f"name @rpath/{file.name} " in headers
    if file.name == "libOpenCL.1.dylib":
        # Programs that were linked with Khronos' loader ask for 1, and with ocl-icd for 2.
        assert ".1.dylib (compatibility version 2.0.0," in objdump(file, "--dylibs-used")

    (expected,) = (names for start, names in EXPORTS.items() if file.name.startswith(start))
    assert set(re.findall(r"^0x\w+ +(\S+)", objdump(file, "--exports-trie"), re.M)) == expected
    for line in run("llvm-nm", "-m", "--undefined-only", file).splitlines():
        is_pythons = file.name.startswith("_core") and re.search(r" __?Py\w+ \(dynamically", line)
        assert is_pythons or line.endswith("(from libSystem)"), line
        # A weak import is a function that the oldest macOS lacks, and the others are libc++'s.
        assert not re.search(r"weak| __Z| ___cxa_(throw|begin_catch)| ___gxx", line), line
    check_signature(file)


def embedded_files(command):
    """Each ends with its signature, which is the last command that LLVM lists."""
    data = command.read_bytes()
    for found in re.finditer(re.escape(data[:8]), data[8:]):
        start = found.start() + 8
        file_type, _, size = struct.unpack_from("<3I", data, start + 12)
        if file_type in (2, 6):
            _, _, offset, length = struct.unpack_from("<4I", data, start + 32 + size - 16)
            yield data[start : start + offset + length]


@pytest.mark.parametrize("architecture", PROCESSORS)
def test_the_command_and_the_files_within_it(architecture, tmp_path):
    command = file_of(f"anycl-macos-{architecture}")
    check(command, architecture)
    names = ["libOpenCL.1.dylib", "anycl-probe", "libanycl-layers.dylib"]
    for name, contents in zip(names, embedded_files(command), strict=True):
        (tmp_path / name).write_bytes(contents)
        check(tmp_path / name, architecture)


@pytest.mark.parametrize("wheel", sorted(DIST.glob("*macosx*.whl")), ids=lambda file: file.name)
def test_a_wheel_s_binaries(wheel, tmp_path):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
        for name in ("anycl-command", "anycl-probe"):
            assert archive.getinfo(f"anycl/anycl/{name}").external_attr >> 16 & 0o111
    files = (file for file in tmp_path.rglob("*") if file.is_file())
    binaries = [file for file in files if file.read_bytes().startswith(MAGIC)]
    assert len(binaries) == 5
    for file in binaries:
        check(file, wheel.stem.partition(f"macosx_{OLDEST_MACOS.replace('.', '_')}_")[2])


def test_a_changed_byte_breaks_the_signature(tmp_path):
    data = bytearray(file_of("anycl-macos-arm64").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "changed").write_bytes(data)
    with pytest.raises(AssertionError):
        check_signature(tmp_path / "changed")
