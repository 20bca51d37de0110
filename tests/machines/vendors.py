"""Real drivers and foreign systems, unpacked from Debian's packages into build/vendors and kept."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).absolute().parents[2]
FOLDER = ROOT / "build/vendors"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class Unavailable(Exception):
    """This machine has no way to fetch the driver."""


@dataclass(frozen=True)
class Packages:
    suite: str
    names: str
    #: A driver from a newer suite needs that suite's libc and all the rest.
    with_dependencies: bool = False
    architecture: str = "amd64"


NVIDIA = "nvidia-opencl-icd nvidia-opencl-common libcuda1 libnvidia-nvvm4 libnvidia-ptxjitcompiler1"
PACKAGES = {
    "nvidia-535": Packages("bookworm", f"{NVIDIA} libnvidia-pkcs11-openssl3"),
    "nvidia-550": Packages("trixie", f"{NVIDIA} libnvidia-pkcs11-openssl3"),
    "rocm": Packages("trixie", "rocm-opencl-icd", with_dependencies=True),
    "intel": Packages(
        "bookworm",
        "intel-opencl-icd libigc1 libigdfcl1 libigdgmm12 libopencl-clang14 libllvmspirvlib14"
        " libclang-cpp14 libllvm14",
    ),
    "arm": Packages("bookworm", "pocl-opencl-icd clinfo dash coreutils", True, "arm64"),
    "wine32": Packages("bookworm", "wine32 libfreetype6 pocl-opencl-icd", True, "i386"),
}


def output_of(*command, folder=None):
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def mirror():
    if shutil.which("apt-get"):
        debian = "Origin: Debian", "Label: Debian"
        if found := output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", *debian):
            return found.split()[0]
    raise Unavailable("apt knows no Debian mirror here; on Debian, run apt-get update")


def private_apt(suite, archives, architecture):
    """Returns an apt command that uses the machine's proxy, and leaves its apt state alone."""
    state = FOLDER / "apt" / f"{suite}-{architecture}"
    for folder in state / "lists/partial", state / "empty", archives / "partial":
        folder.mkdir(parents=True, exist_ok=True)
    (state / "sources.list").write_text(
        f"deb [signed-by={KEYRING} target=Packages] {mirror()} {suite} main contrib non-free\n"
    )
    settings = {
        "Dir::State": state,
        "Dir::State::status": "/dev/null",
        "Dir::Cache": state,
        "Dir::Cache::archives": archives,
        "Dir::Log": state,
        "Dir::Etc::sourcelist": state / "sources.list",
        "Dir::Etc::sourceparts": state / "empty",
        "Dir::Etc::preferences": "/dev/null",
        "Dir::Etc::preferencesparts": state / "empty",
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "APT::Default-Release": "",
        "APT::Install-Recommends": "false",
    }
    # The machine's hooks would refresh the machine's own catalogues.
    hooks = "Pre-Invoke", "Post-Invoke", "Post-Invoke-Success"
    lines = [f"#clear APT::Update::{hook};" for hook in hooks]
    lines += [f'{name} "{value}";' for name, value in settings.items()]
    (state / "apt.conf").write_text("\n".join(lines) + "\n")
    return "apt-get", "-qq", "--config-file", state / "apt.conf"


def from_debian(name):
    """Returns the folder that holds the unpacked `usr` and `etc` of a set of packages."""
    packages, folder = PACKAGES[name], FOLDER / name
    # The stamp is written last, so that an interrupted download or a changed list is fetched again.
    stamp = folder / "packages"
    if stamp.exists() and stamp.read_text() == repr(packages):
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    archives = folder / "archives"
    apt = private_apt(packages.suite, archives, packages.architecture)
    output_of(*apt, "update", "--error-on=any")
    fetch = ["install", "--download-only"] if packages.with_dependencies else ["download"]
    output_of(*apt, *fetch, *packages.names.split(), folder=archives)
    for archive in sorted(archives.glob("*.deb")):
        output_of("dpkg-deb", "--extract", archive, folder)
    shutil.rmtree(archives)
    stamp.write_text(repr(packages))
    return folder


def from_the_test_drivers(name):
    """Returns the prefix into which scripts/drivers.py installs that driver."""
    output_of(sys.executable, ROOT / "scripts/on-driver", name, "true")
    return ROOT / "build/drivers" / name
