"""A Linux machine in a private root, with a made-up /sys and /dev, on which the doctor runs.

Its /usr is an overlay: this machine's files without the OpenCL drivers, plus what a test adds.
"""

import json
import os
import shlex
import shutil
import stat
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

BUILD = Path(os.environ.get("ANYCL_TEST_BUILD", Path(__file__).parents[2] / "build/test"))
LIB = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}"
VENDORS = "/etc/OpenCL/vendors"
AS_SAM = "setpriv --reuid sam --regid sam --init-groups "

ACCOUNTS = {
    "passwd": "root:x:0:0::/root:/bin/sh\nsam:x:1000:1000::/home/sam:/bin/sh\n",
    "group": "root:x:0:\nvideo:x:44:\nssl-cert:x:104:\nrender:x:109:\nsam:x:1000:\n",
}
GROUPS = {line.split(":")[0]: int(line.split(":")[2]) for line in ACCOUNTS["group"].split()}
#: The files of real drivers that anycl would adopt, which are hidden from the made-up machine.
DRIVERS = "libpocl.so*", "libnvidia-opencl.so*", "libamdocl64.so*", "intel-opencl", "nvidia"
CHARACTER_DEVICES = {"null": 3, "zero": 5, "random": 8, "urandom": 9}


REFUSER = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#define REFUSE(Result, name, Second, failure) \
    Result name(const char* path, Second second, int mode) { \
        if (strcmp(path, NODE) == 0) return errno = ERROR, failure; \
        Result (*real)(const char*, Second, int) = dlsym(RTLD_NEXT, #name); \
        return real(path, second, mode); \
    }
REFUSE(int, open, int, -1)
REFUSE(int, open64, int, -1)
REFUSE(void*, fopen, const char*, (void*)0)
REFUSE(void*, fopen64, const char*, (void*)0)
"""


class Report:
    def __init__(self, result):
        assert result.stdout, result.stderr
        report = json.loads(result.stdout)
        assert result.returncode == (0 if report["ok"] else 1)
        self.ok = report["ok"]
        self.working = [device["name"] for device in report["devices"] if device["works"]]
        self.findings = [Finding(**finding) for finding in report["findings"]]
        self.complaints = [finding for finding in self.findings if finding.severity != "note"]

    def only(self, kind):
        """Returns the only error or warning, which must be of a kind such as "error no-driver"."""
        assert [finding.kind for finding in self.complaints] == [kind], self
        return self.complaints[0]

    def find(self, kind):
        found = [finding for finding in self.findings if finding.kind == kind]
        assert found, self
        return found[0]

    def __repr__(self):
        return "\n".join([f"working: {self.working}", *map(repr, self.findings)])


class Finding:
    def __init__(self, id, severity, summary, evidence, fix):
        self.severity, self.summary, self.fix = severity, summary, fix
        self.kind = f"{severity} {id}"
        self.text = "\n".join([summary, *evidence])
        self.command = fix.partition("  # ")[0]

    def __repr__(self):
        return f"{self.kind}: {self.text}\nfix: {self.fix}"


class Machine:
    def __init__(self, folder):
        self.root = folder / "root"
        #: Folders whose files appear in /usr, the uppermost first.
        self.layers = [folder / "usr"]
        #: Folders of this machine that appear under their own names.
        self.shared = ["/sys/devices/system"]
        self.variables = {"PATH": "/anycl/bin:/usr/sbin:/usr/bin", "HOME": "/root"}
        for name in "root home/sam tmp var/tmp run opt proc sys/bus/pci/devices usr".split():
            (self.root / name).mkdir(parents=True)
        for name in "tmp", "var/tmp":
            (self.root / name).chmod(0o1777)
        os.chown(self.root / "home/sam", 1000, 1000)
        for name in "bin", "sbin", "lib", "lib64":
            self.link(f"/{name}", f"usr/{name}")
        self._furnish_etc()
        for name, minor in CHARACTER_DEVICES.items():
            self.node(f"/dev/{name}", number=(1, minor))
        for pattern in DRIVERS:
            for path in Path(LIB).glob(pattern):
                self.remove_from_usr(str(path))
        shutil.copy(BUILD / "bin/anycl", self.prepare("/anycl/bin/anycl"))
        shutil.copytree(BUILD / "lib/anycl", self.path("/anycl/lib/anycl"), symlinks=True)

    def _furnish_etc(self):
        self.prepare(f"{VENDORS}/any")
        for name, text in ACCOUNTS.items():
            self.write(f"/etc/{name}", text)
        for name in "alternatives", "ld.so.conf.d":
            shutil.copytree(f"/etc/{name}", self.path(f"/etc/{name}"), symlinks=True)
        for name in "ld.so.cache", "ld.so.conf":
            shutil.copy(f"/etc/{name}", self.path("/etc"))
        self.distribution("debian", "12", "bookworm")
        self.kernel("6.1.0-18-amd64")

    # Files

    def path(self, name):
        """Returns the path, outside the private root, of a file of the made-up machine."""
        if name.startswith("/usr/"):
            return self.layers[0] / name.removeprefix("/usr/")
        return self.root / name.lstrip("/")

    def prepare(self, name):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_symlink() or path.exists():
            path.unlink()
        return path

    def write(self, name, contents=""):
        self.prepare(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def link(self, name, target):
        self.prepare(name).symlink_to(target)
        return name

    def remove_from_usr(self, name):
        # An overlay takes the device 0:0 for a file that was deleted.
        os.mknod(self.prepare(name), stat.S_IFCHR, 0)

    def compile(self, name, source, *flags):
        self.prepare(name)
        command = ["cc", "-fPIC", "-w", "-x", "c", "-", "-x", "none", "-o", self.path(name), *flags]
        subprocess.run(command, input=source.encode(), check=True)
        return name

    # The system

    def distribution(self, name, release, codename):
        lines = f"ID={name}", f'VERSION_ID="{release}"', f"VERSION_CODENAME={codename}"
        self.write("/etc/os-release", "\n".join(lines))

    def kernel(self, release):
        self.write("/run/osrelease", release + "\n")

    def refuse(self, node, error):
        """Makes opening the node fail with an errno that no made-up node can give, such as EIO."""
        source = REFUSER.replace("NODE", json.dumps(node)).replace("ERROR", error)
        self.write("/etc/ld.so.preload", self.compile("/opt/refuser.so", source, "-shared"))

    def node(self, name, mode=0o666, group="root", number=(1, 3)):
        """Makes a device node. By default it can be opened, as it has /dev/null's number."""
        path = self.prepare(name)
        os.mknod(path, stat.S_IFCHR, os.makedev(*number))
        os.chown(path, 0, GROUPS.get(group, group))
        path.chmod(mode)

    def card(self, address, ids, module="", render_node=""):
        """Adds a display controller to the PCI bus. `ids` has the form "8086:9a49"."""
        folder = f"/sys/devices/pci0000:00/{address}"
        for name, value in zip(("vendor", "device"), ids.split(":"), strict=True):
            self.write(f"{folder}/{name}", f"0x{value}\n")
        self.write(f"{folder}/class", "0x030000\n")
        self._attach(folder, "pci", module, render_node)

    def nvidia_card(self, release="535.261.03"):
        self.card("0000:01:00.0", "10de:2684", "nvidia")
        self.write("/sys/module/nvidia/version", release + "\n")
        self.write("/sys/module/nvidia_uvm/uevent")
        for name in "nvidiactl", "nvidia0", "nvidia-uvm":
            self.node(f"/dev/{name}")

    def board_gpu(self, name, compatible, module="", render_node=""):
        """Adds a device to the platform bus, as a device tree describes it."""
        folder = f"/sys/devices/platform/{name}"
        self.write(f"{folder}/of_node/compatible", compatible + "\0")
        self._attach(folder, "platform", module, render_node)

    def _attach(self, folder, bus, module, render_node):
        self.link(f"/sys/bus/{bus}/devices/{Path(folder).name}", folder)
        self.link(f"{folder}/subsystem", f"/sys/bus/{bus}")
        if module:
            self.link(f"{folder}/driver", f"/sys/bus/{bus}/drivers/{module}")
            self.write(f"/sys/module/{module}/uevent")
        if render_node:
            self.link(f"{folder}/drm/{render_node}/device", folder)
            self.link(f"/sys/class/drm/{render_node}", f"{folder}/drm/{render_node}")
            self.node(f"/dev/dri/{render_node}")

    # Drivers

    def mock(self, library, *settings):
        """Writes a mock driver with settings of mock_driver.hpp, such as "fails-load=crash"."""
        scenario = "".join(f"{setting}\x1e" for setting in settings)
        code = (BUILD / "tests/mock/libanycl_mock_library.so").read_bytes()
        return self.write(library, code + f"{scenario}\x1f{len(scenario)}".encode())

    def register(self, library, manifest=None):
        name = manifest or Path(library).name.partition(".")[0] + ".icd"
        return self.write(f"{VENDORS}/{name}", library + "\n")

    def driver(self, name, *settings):
        """Registers a mock driver under any file name, such as that of a real driver."""
        library = self.mock(f"{LIB}/{name}", *settings)
        self.register(library)
        return library

    def cpu(self):
        self.driver("libcpu.so", "device=cpu|cpu")

    def real_rusticl(self):
        self.register("libRusticlOpenCL.so.1")

    def real_pocl(self):
        for path in Path(LIB).glob("libpocl.so*"):
            self.path(str(path)).unlink()
        self.register("libpocl.so.2")

    # Commands

    def _command(self, script):
        root = shlex.quote(str(self.root))
        layers = shlex.quote(":".join(map(str, [*self.layers, "/usr"])))
        steps = [
            f"mount --bind {root} {root}",
            f"mount -o remount,bind,dev,exec {root}",
            f"mount -t overlay overlay -o lowerdir={layers} {root}/usr",
            f"mount -t proc proc {root}/proc",
            f"mount --bind {root}/run/osrelease {root}/proc/sys/kernel/osrelease",
            *(f"mount --mkdir --bind {folder} {root}{folder}" for folder in self.shared),
            f"cd {root} && pivot_root . . && umount --lazy . && cd /",
            shlex.join(["exec", "env", "-i", *map("=".join, self.variables.items())])
            + f" bash -ec {shlex.quote(script)}",
        ]
        # In a PID namespace of its own, every process that a test starts ends with the command.
        return ["unshare", "--mount", "--pid", "--kill-child", "sh", "-ec", "\n".join(steps)]

    def run(self, script):
        return subprocess.run(
            self._command(script), capture_output=True, text=True, stdin=subprocess.DEVNULL
        )

    def doctor(self, arguments="", before=""):
        """Runs the doctor, with `before` in front of the command."""
        return Report(self.run(f"{before}anycl doctor --json {arguments}"))

    def doctor_on_process(self, start, before=""):
        """Examines a process that `start`, the beginning of a command, has set up."""
        return Report(
            self.run(
                "rm -f /run/started; mkfifo -m 666 /run/started\n"
                f"{start} sh -c 'echo $$ >/run/started; read line </run/started' &\n"
                f'{before}anycl doctor --json --pid "$(head -n 1 /run/started)"'
            )
        )

    def after(self, finding, arguments="", before=""):
        """Runs the finding's fix, and then the doctor in the same shell."""
        return self.doctor(arguments, f"{{ {finding.fix}\n}} >&2\n{before}")

    @contextmanager
    def keeping(self, folder):
        """Fails if the contents of any file in the folder are gone afterwards."""

        def contents():
            return {path.read_bytes() for path in self.path(folder).iterdir()}

        before = contents()
        yield
        assert before <= contents()
