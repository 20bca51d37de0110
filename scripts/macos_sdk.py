"""Makes a stand-in for Apple's SDK from Zig's package, in build/macos-sdk.

Zig carries Clang, macOS's open headers, a list of libSystem's symbols and the source of libc++.
Its own linker cannot limit what a Mach-O file exports, so cmake/macos links with lld, and takes the
other parts from here.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
SDK = ROOT / "build/macos-sdk"
ZIG = ROOT / "build/zig/ziglang"
ZIG_VERSION = "0.17.1"
OLDEST_MACOS = "11.0"
#: Zig's name for each of Apple's architectures.
PROCESSORS = {"arm64": "aarch64", "x86_64": "x86_64"}


def install_zig() -> None:
    if (ZIG.parent / f"ziglang-{ZIG_VERSION}.dist-info").exists():
        return
    shutil.rmtree(ZIG.parent, ignore_errors=True)
    print(f"Installing into {ZIG.parent}: ziglang {ZIG_VERSION}", flush=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*install, f"--target={ZIG.parent}", f"ziglang=={ZIG_VERSION}"], check=True)


def zig_command(architecture: str, log_variable: str, *options: str) -> list[str]:
    """Has Zig build an empty program, and returns the last command that it logged."""
    target = f"{PROCESSORS[architecture]}-macos.{OLDEST_MACOS}"
    with tempfile.TemporaryDirectory() as folder:
        # Zig logs nothing for a source that it has seen before.
        Path(folder, "empty.cpp").write_text(f"int main() {{}}  // {folder}\n")
        log = subprocess.run(
            [ZIG / "zig", "c++", "-target", target, "-O2", "empty.cpp", *options],
            cwd=folder,
            env=os.environ | {log_variable: "1"},
            capture_output=True,
            text=True,
        )
    if log.returncode != 0:
        sys.exit(log.stderr)
    return log.stderr.splitlines()[-1].split()


def write_compiler_flags() -> None:
    """Zig's libc++ has no configuration header. It is configured by macros, which are copied."""
    command = zig_command("arm64", "ZIG_VERBOSE_CC", "-c")
    macros = [word for word in command if word.startswith("-D_LIBC")]
    folders = ["libcxx/include", "libcxxabi/include", "include", "libc/include/any-darwin-any"]
    includes = [shlex.quote(f"-isystem{ZIG}/lib/{folder}") for folder in folders]
    # Where C++20's modules are on, Apple's <math.h> leaves a later <float.h> empty.
    flags = ["-nostdinc", "-fno-cxx-modules", *includes, *macros]
    SDK.mkdir(parents=True, exist_ok=True)
    (SDK / "compiler.cfg").write_text("\n".join(flags) + "\n")


def gather_libraries(architecture: str) -> None:
    """Zig compiles libc++ the first time, which takes minutes, and keeps it in its own cache."""
    folder = SDK / architecture / "usr/lib"
    folder.mkdir(parents=True, exist_ok=True)
    # lld refuses a list that names an architecture which is newer than itself.
    symbols = (ZIG / "lib/libc/darwin/libSystem.tbd").read_text()
    (folder / "libSystem.tbd").write_text(symbols.replace("arm64e.x1-", "arm64-"))
    for word in zig_command(architecture, "ZIG_VERBOSE_LINK"):
        if re.search(r"/libc\+\+(abi)?\.a$", word):
            shutil.copy(word, folder)


def make_sdk(*architectures: str) -> None:
    install_zig()
    write_compiler_flags()
    for architecture in architectures:
        gather_libraries(architecture)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--link", nargs="*", default=[], choices=PROCESSORS, help="add libraries")
    make_sdk(*parser.parse_args().link)
