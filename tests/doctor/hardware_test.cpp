// Tests hardware faults on a made-up tree of sysfs and /dev files, with the drivers' verdicts given
// as values.
#include <gmock/gmock.h>

#include "doctor/gather/parts.hpp"
#include "doctor/report.hpp"
#include "os/paths.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::DeviceListing;
using discovery::DeviceType;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class OnHardware : public testing::Test, protected test::Sandbox {
protected:
    OnHardware() {
        write("etc/os-release", "ID=debian\nVERSION_CODENAME=bookworm\n");
        driver("libpocl.so.2", {{.name = "cpu", .type = DeviceType::cpu}});
    }

    /// `ids` is "vendor device class".
    void card(const std::string& address, const std::string& ids, const std::string& module,
              const std::string& node = "") {
        const auto place = "sys/bus/pci/devices/" + address;
        const auto values = text::split(ids, " ");
        write(place + "/vendor", "0x" + values[0] + '\n');
        write(place + "/device", "0x" + values[1] + '\n');
        write(place + "/class", "0x" + values[2] + '\n');
        if (!module.empty()) link("../../drivers/" + module, place + "/driver");
        if (!node.empty()) folder(place + "/drm/" + node);
    }

    void nvidia_card_with_nodes() {
        card("0000:01:00.0", "10de 2330 030200", "nvidia");
        for (const char* node : {"nvidiactl", "nvidia0", "nvidia-uvm"})
            write(os::join("dev", node), "");
    }

    void driver(const std::string& library, const std::vector<DeviceListing>& devices = {}) {
        const discovery::Listing listing{{.name = library, .devices = devices}};
        facts.drivers.push_back({{.source = "/etc/OpenCL/vendors/" + library + ".icd",
                                  .name = library,
                                  .library = "/usr/lib/" + library,
                                  .listing = listing},
                                 {.probed = true, .listing = listing},
                                 {devices.size(), {.probed = true}}});
    }

    void gather() {
        const discovery::Host host{.root = root(),
                                   .library_search = {.system_folders = {path("usr/lib")}}};
        facts.system = gather_system(host);
        facts.system.is_root = false;
        facts.system.user = "sam";
        facts.system.groups = facts.system.configured_groups = {"sam"};
        facts.hardware = gather_hardware(host);
    }

    /// Returns "id: summary | evidence | fix" for each error and warning.
    Strings judge() const {
        Strings lines;
        for (const Finding& f : diagnose(facts).findings) {
            if (f.severity == Severity::note) continue;
            lines.push_back(text::concat(name_of(f.id), ": ", f.summary, " | ",
                                         text::join(f.evidence, "; "), " | ", f.fix));
        }
        return lines;
    }

    Strings complaints() {
        gather();
        return judge();
    }

    Facts facts;
};

auto only(const char* id, const char* words, const char* fix) {
    return ElementsAre(AllOf(StartsWith(id), HasSubstr(words), HasSubstr(fix)));
}

TEST_F(OnHardware, DisplayAdaptersAndOfferedGpusDrawNoComplaint) {
    card("0000:02:00.0", "1a03 2000 030000", "ast");
    card("0000:03:00.0", "1af4 1050 030000", "virtio-pci", "renderD128");
    card("0000:04:00.0", "8086 7d1d 120000", "intel_vpu");
    card("0000:05:00.0", "8086 37c8 0b4000", "c6xx");
    card("0000:06:00.0", "10de 2204 030000", "vfio-pci");
    card("0000:07:00.0", "1002 73bf 030000", "amdgpu", "renderD129");
    nvidia_card_with_nodes();
    driver("libnvidia-opencl.so.1",
           {{.name = "H100", .type = DeviceType::gpu, .pci_address = "0000:01:00.0"}});
    driver("libMesaOpenCL.so.1",
           {{.name = "navi21", .vendor_id = 0x1002, .type = DeviceType::gpu}});
    EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(OnHardware, AGpuWithoutADriverGetsThePackageOfEachDistribution) {
    card("0000:00:02.0", "8086 9a49 030000", "i915", "renderD128");
    write("dev/dri/renderD128", "");
    const std::pair<const char*, const char*> fixes[] = {
        {"ID=linuxmint\nID_LIKE=\"ubuntu debian\"", "sudo apt install intel-opencl-icd"},
        {"ID=\"rocky\"\nID_LIKE=\"rhel centos\"", "sudo dnf install intel-compute-runtime"},
        {"ID=arch", "sudo pacman -S intel-compute-runtime"},
        {"ID=void", "install Intel's compute runtime"}};
    for (const auto& [release, fix] : fixes) {
        write("etc/os-release", release);
        EXPECT_THAT(complaints(), only("gpu-uncovered", "0000:00:02.0 (8086:9a49)", fix));
    }
}

TEST_F(OnHardware, WithNoDriverAtAllOneFindingNamesTheGpusPackageAndPocl) {
    facts.drivers.clear();
    card("0000:01:00.0", "10de 2330 030200", "");
    EXPECT_THAT(complaints(),
                only("no-driver", "apt install nvidia-driver", "apt install pocl-opencl-icd"));
}

TEST_F(OnHardware, AnIntelGpuThatItsDriverHasDroppedIsToldSo) {
    card("0000:00:02.0", "8086 5917 030000", "i915");
    driver("libigdrcl.so");
    EXPECT_THAT(complaints(), only("gpu-uncovered", "loads, and does not offer it", "legacy"));
}

TEST_F(OnHardware, APoweredOffGpuGetsOptirunAsItsFix) {
    card("0000:01:00.0", "10de 0fd1 030000", "");
    write("proc/acpi/bbswitch", "0000:01:00.0 OFF\n");
    driver("libnvidia-opencl.so.1");
    EXPECT_THAT(complaints(), only("gpu-powered-off", "bbswitch", "optirun"));
}

TEST_F(OnHardware, AXeonPhiNeedsItsDaemon) {
    card("0000:83:00.0", "8086 2250 0b4000", "mic");
    driver("libintelocl.so",
           {{.name = "MIC", .vendor_id = 0x8086, .type = DeviceType::accelerator}});
    facts.drivers.back().devices[0].fault = {discovery::Fault::Kind::call_failed,
                                             discovery::Stage::context};
    EXPECT_THAT(complaints(), only("service-stopped", "MPSS", "sudo service mpss start"));
    write("proc/77/comm", "mpssd\n");
    EXPECT_THAT(complaints(), ElementsAre(StartsWith("device-unusable")));
}

TEST_F(OnHardware, TheKernelModuleMayBeAbsentOrNouveau) {
    card("0000:01:00.0", "10de 2330 030200", "");
    card("0000:02:00.0", "10de 2330 030200", "");
    driver("libnvidia-opencl.so.1");
    EXPECT_THAT(complaints(), only("kernel-module", "0000:02:00.0", "sudo modprobe nvidia"));
    write("proc/modules", "nouveau 2433024 1 - Live 0x0\n");
    EXPECT_THAT(complaints(), only("kernel-module", "nouveau", "blacklist"));
}

TEST_F(OnHardware, NvidiasModuleAndLibraryMustAgree) {
    nvidia_card_with_nodes();
    driver("libnvidia-opencl.so.1");
    write("proc/driver/nvidia/version",
          "NVRM version: NVIDIA UNIX x86_64 Kernel Module  565.57.01  Thu Oct 10\n");
    link(write("usr/lib/libnvidia-opencl.so.570.86.15", ""), "usr/lib/libnvidia-opencl.so.1");
    EXPECT_THAT(
        complaints(),
        only("kernel-module", "565.57.01, but NVIDIA's OpenCL library is 570.86.15", "reboot"));
}

TEST_F(OnHardware, AMissingNodeIsNamed) {
    card("0000:01:00.0", "10de 2330 030200", "nvidia");
    write("dev/nvidiactl", "");
    write("dev/nvidia3", "");
    driver("libnvidia-opencl.so.1");
    EXPECT_THAT(complaints(),
                only("device-node-missing", "but /dev/nvidia-uvm is missing", "nvidia-modprobe"));
}

TEST_F(OnHardware, NvidiasNodeIsOfNoUseWithoutItsModule) {
    nvidia_card_with_nodes();
    driver("libnvidia-opencl.so.1");
    write("proc/modules", "nvidia 54 1 - Live 0x0\n");
    EXPECT_THAT(complaints(), only("kernel-module", "is not loaded", "sudo modprobe nvidia_uvm"));
}

TEST_F(OnHardware, AnAmdGpuThatTheKernelDeclinesMayLackPcieAtomics) {
    card("0000:03:00.0", "1002 699f 030000", "amdgpu");
    write("dev/kfd", "");
    driver("libamdocl64.so");
    write("sys/class/kfd/kfd/topology/nodes/0/properties", "vendor_id 0\ndevice_id 0\n");
    EXPECT_THAT(complaints(), only("gpu-uncovered", "PCIe atomics", "mesa-opencl-icd"));
    write("sys/class/kfd/kfd/topology/nodes/1/properties", "vendor_id 4098\ndevice_id 27039\n");
    EXPECT_THAT(complaints(), ElementsAre(testing::Not(HasSubstr("PCIe atomics"))));
}

TEST_F(OnHardware, ASandboxGetsItsOwnFix) {
    nvidia_card_with_nodes();
    folder(".singularity.d");
    EXPECT_THAT(complaints(), only("gpu-uncovered", "NVIDIA", "--nv"));
    write(".flatpak-info", "");
    EXPECT_THAT(complaints(), only("gpu-uncovered", "NVIDIA", "flatpak update"));
}

TEST_F(OnHardware, AContainerNeedsKfdPassedIn) {
    write(".dockerenv", "");
    card("0000:03:00.0", "1002 687f 030000", "amdgpu", "renderD128");
    write("dev/dri/renderD128", "");
    driver("libamdocl64.so");
    EXPECT_THAT(complaints(),
                only("device-node-missing", "/dev/kfd is missing", "--device /dev/kfd"));
}

TEST_F(OnHardware, AContainerThatHasOneOfSeveralGpusIsHealthy) {
    write(".dockerenv", "");
    nvidia_card_with_nodes();
    card("0000:02:00.0", "10de 2330 030200", "nvidia");
    driver("libnvidia-opencl.so.1",
           {{.name = "H100", .vendor_id = 0x10de, .type = DeviceType::gpu}});
    EXPECT_THAT(complaints(), IsEmpty());
}

TEST_F(OnHardware, AClosedNodeGetsTheFixForWhyItIsClosed) {
    card("0000:00:02.0", "8086 9a49 030000", "i915", "renderD128");
    driver("libigdrcl.so");
    gather();
    facts.hardware.nodes = {{"/dev/dri/renderD128", "root", "render", 0660, "Permission denied"}};
    EXPECT_THAT(judge(), only("device-permission", "group render, mode 0660",
                              "sudo usermod -aG render sam"));
    facts.system.configured_groups.emplace_back("render");
    EXPECT_THAT(judge(), only("device-permission", "groups: sam", "newgrp render"));
    facts.system.groups.emplace_back("render");
    facts.system.security_label = "system_u:system_r:boinc_t";
    EXPECT_THAT(judge(), only("device-permission", "boinc_t", "ausearch"));
    facts.hardware.pci.clear();
    EXPECT_THAT(judge(), ElementsAre(StartsWith("device-permission")));
}

TEST_F(OnHardware, AServiceGetsSettingsForItsUnit) {
    card("0000:00:02.0", "8086 9a49 030000", "i915", "renderD128");
    driver("libigdrcl.so");
    gather();
    facts.system.is_of_process = true;
    facts.system.service = "boinc.service";
    const auto edit = [](const char* setting) {
        return ElementsAre(HasSubstr(text::concat("| sudo systemctl edit boinc.service  # add ",
                                                  setting, " under [Service]")));
    };
    EXPECT_THAT(judge(), edit("PrivateDevices=no"));
    facts.hardware.nodes = {{"/dev/dri/renderD128", "root", "render", 0660, "Permission denied"}};
    EXPECT_THAT(judge(), edit("SupplementaryGroups=render"));
    facts.system.groups.emplace_back("render");
    EXPECT_THAT(judge(), edit("DeviceAllow=/dev/dri/renderD128 rw"));
    facts.hardware.nodes[0].refusal.clear();
    facts.system.limits = {{os::Limit::Resource::address_space, 1 << 28}};
    EXPECT_THAT(judge(), edit("LimitAS=infinity"));
    facts.drivers.back().workarounds = {
        {Workaround::Kind::opt_in, "NAME", "5% \"on\"", {{.devices = {{.name = "Iris"}}}}}};
    EXPECT_THAT(judge(), edit(R"(Environment="NAME=5%% \"on\"")"));
}

TEST_F(OnHardware, NodesThatOnlyRootCanMakeAreARisk) {
    nvidia_card_with_nodes();
    write("sys/module/nvidia/version", "");
    driver("libnvidia-opencl.so.1", {{.name = "NVIDIA H100", .type = DeviceType::gpu}});
    gather();
    facts.system.is_root = facts.hardware.nodes[0].is_new = true;
    EXPECT_THAT(judge(), only("device-node-missing", "only root", "nvidia-modprobe"));
    facts.hardware.has_nvidia_modprobe = true;
    EXPECT_THAT(judge(), IsEmpty());
}

TEST_F(OnHardware, WslHasNoNvidiaOpenCl) {
    write("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n");
    write("usr/lib/wsl/lib/libcuda.so.1", "");
    EXPECT_THAT(complaints(), only("device-node-missing", "/dev/dxg", "wsl.exe --update"));
    write("dev/dxg", "");
    EXPECT_THAT(complaints(), only("gpu-uncovered", "NVIDIA", "no OpenCL for WSL"));
}

TEST_F(OnHardware, AGpuThatTheUserHidIsNoFault) {
    nvidia_card_with_nodes();
    driver("libnvidia-opencl.so.1");
    facts.drivers.back().workarounds = {{Workaround::Kind::unhide, "CUDA_VISIBLE_DEVICES"}};
    EXPECT_THAT(complaints(), IsEmpty());
    EXPECT_EQ(diagnose(facts).missing_devices, 0);
}

TEST_F(OnHardware, ABrokenDriverAccountsForItsGpu) {
    card("0000:03:00.0", "1002 687f 030000", "amdgpu");
    write("dev/kfd", "");
    driver("libamdocl64.so");
    facts.drivers.back().candidate.fate = discovery::Fate::load_failed;
    facts.drivers.back().links = {
        {.chain = {"libamdocl64.so", "libamd_comgr.so.2", "libtinfo.so.5"}}};
    EXPECT_THAT(complaints(), only("driver-missing-dependency: the AMD driver cannot load, because "
                                   "libtinfo.so.5 is not installed",
                                   "libamdocl64.so → libamd_comgr.so.2 → libtinfo.so.5",
                                   "sudo apt install libtinfo5"));
    write("etc/os-release", "ID=fedora");
    EXPECT_THAT(complaints(), ElementsAre(HasSubstr("sudo dnf install 'libtinfo.so.5()(64bit)'")));
}

}  // namespace
}  // namespace anycl::doctor
