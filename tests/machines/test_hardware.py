"""Every GPU is accounted for, on any bus, and with the advice that fits its model."""

import pytest
from machine import AS_SAM, LIB, VENDORS


def test_a_healthy_machine_has_nothing_to_read(machine):
    machine.nvidia_card()
    machine.card("0000:02:00.0", "1a03:2000", "ast")
    machine.board_gpu("vgem", "", "vgem", "renderD129")
    machine.driver("libnvidia-opencl.so.1", "device=gpu|NVIDIA L4|0000:01:00.0")
    machine.real_pocl()
    machine.real_rusticl()
    lines = machine.run("anycl doctor").stdout.splitlines()
    assert len(lines) == 2
    assert all("built and ran a kernel" in line for line in lines)


@pytest.mark.parametrize(
    ("compatible", "module", "name", "advice"),
    [
        ("brcm,2711-v3d", "v3d", "Raspberry Pi GPU", "RUSTICL_ENABLE=v3d"),
        ("rockchip,rk3568-mali\0arm,mali-bifrost", "panfrost", "Mali", "RUSTICL_ENABLE=panfrost"),
        ("qcom,adreno-690.0\0qcom,adreno", "adreno", "Adreno", "RUSTICL_ENABLE=freedreno"),
        ("apple,agx-t8103", "asahi", "Apple GPU", "RUSTICL_ENABLE=asahi"),
        ("nvidia,ga10b", "gk20a", "Jetson", "CUDA backend"),
    ],
)
def test_a_boards_gpu_without_a_driver_is_reported(machine, compatible, module, name, advice):
    machine.board_gpu("fec00000.gpu", compatible, module, "renderD128")
    machine.cpu()
    finding = machine.doctor().only("error gpu-uncovered")
    assert name in finding.summary
    assert advice in finding.fix

    machine.driver("libboard.so", "device=igpu|its GPU")
    assert not machine.doctor().complaints


def test_a_board_whose_mesa_is_too_old_is_not_sent_to_software(machine):
    machine.board_gpu("fec00000.v3d", "brcm,2711-v3d", "v3d", "renderD128")
    machine.board_gpu("gpu", "brcm,bcm2711-vc5", "vc4-drm")
    machine.real_rusticl()
    report = machine.doctor()
    assert "24.2" in report.only("error gpu-uncovered").text
    assert "llvmpipe" not in repr(report)


def test_a_jetson_is_not_taken_for_a_card(machine):
    machine.board_gpu("17000000.gpu", "nvidia,ga10b", "gk20a")
    machine.node("/dev/nvidiactl")
    machine.cpu()
    assert "Jetson" in machine.doctor().only("error gpu-uncovered").summary


def test_a_boards_gpu_needs_its_module_and_its_node(machine):
    machine.board_gpu("fb000000.gpu", "arm,mali-valhall")
    machine.cpu()
    assert machine.doctor().only("error kernel-module").command == "modprobe panfrost"
    machine.board_gpu("fb000000.gpu", "arm,mali-valhall", "mali")
    assert "/dev/mali0" in machine.doctor().only("error device-node-missing").summary


def test_a_gpu_that_cannot_compute_is_a_note(machine):
    machine.board_gpu("1c40000.gpu", "arm,mali-400", "lima", "renderD128")
    machine.cpu()
    report = machine.doctor()
    assert report.ok
    assert "cannot run OpenCL" in report.find("note gpu-uncovered").summary


def test_an_unregistered_mali_driver_is_adopted(machine):
    machine.node("/dev/mali0")
    machine.compile(f"{LIB}/libmali-hook.so.1", "", "-shared")
    assert "libmali" in machine.doctor().only("error no-driver").fix

    machine.mock(f"{LIB}/mali/libmali-valhall-g610.so", "device=igpu|Mali-G610")
    report = machine.doctor()
    assert report.working == ["Mali-G610"]
    assert not machine.after(report.only("warning driver-unregistered")).complaints


@pytest.mark.parametrize(
    ("lent_by_windows", "advice"),
    [
        ("drivers/iigd_dch.inf_amd64_1/igc.so", "apt install intel-opencl-icd"),
        ("drivers/u0401611.inf_amd64_1/amdxc64.so", "ROCm for WSL"),
        ("lib/libcuda.so.1", "NVIDIA ships no OpenCL for WSL"),
        ("lib/libdxcore.so", "Intel's GPUs have intel-opencl-icd"),
    ],
)
def test_wsl_is_told_what_serves_its_gpu(machine, lent_by_windows, advice):
    machine.kernel("5.15.167.4-microsoft-standard-WSL2")
    machine.node("/dev/dxg")
    machine.card("7e3b:00:00.0", "1414:008e", "dxgkrnl")
    machine.write(f"/usr/lib/wsl/{lent_by_windows}")
    machine.real_rusticl()
    report = machine.doctor()
    assert advice in report.only("error gpu-uncovered").fix
    assert "llvmpipe" not in repr(report)


def test_a_container_under_wsl_needs_the_node_and_windows_libraries(machine):
    machine.kernel("5.15.167.4-microsoft-standard-WSL2")
    machine.write("/.dockerenv")
    machine.card("7e3b:00:00.0", "1414:008e", "dxgkrnl")
    machine.board_gpu("vgem", "", "vgem", "renderD128")
    machine.cpu()
    fix = machine.doctor().only("error device-node-missing").fix
    assert fix.endswith("--device /dev/dxg --volume /usr/lib/wsl:/usr/lib/wsl")


def test_a_driver_under_wsl_needs_the_matching_windows_driver(machine):
    machine.node("/dev/dxg")
    machine.write("/usr/lib/wsl/drivers/iigd_dch.inf_amd64_1/igc.so")
    machine.driver("libigdrcl.so", "needs-file=/usr/lib/wsl/drivers/iigd_dch.inf_amd64_2/helper.so")
    assert "in Windows" in machine.doctor().only("error kernel-module").fix


def test_the_vendors_mali_driver_needs_the_vendors_kernel_driver(machine):
    machine.board_gpu("fb000000.gpu", "arm,mali-valhall-csf", "panthor", "renderD128")
    machine.driver("libmali.so.1", "no-platform=1")
    assert "in place of panthor" in machine.doctor().only("error gpu-uncovered").text


def test_an_accelerator_does_not_stand_in_for_a_boards_gpu(machine):
    machine.board_gpu("etnaviv", "", "etnaviv", "renderD128")
    machine.driver("libdsp.so", "device=accelerator|dsp")
    assert "Vivante" in machine.doctor().only("error gpu-uncovered").summary


def test_a_containers_unreadable_node_is_not_taken_for_a_withheld_gpu(machine):
    machine.write("/.dockerenv")
    machine.card("0000:00:02.0", "8086:9a49", "i915", "renderD128")
    machine.card("0000:03:00.0", "8086:56a0", "i915", "renderD129")
    machine.driver("libigdrcl.so", "device=igpu|Intel Iris Xe|0000:00:02.0")
    machine.node("/dev/dri/renderD129", 0o660, "render")
    machine.doctor(before=AS_SAM).only("error device-permission")
    machine.path("/dev/dri/renderD129").unlink()
    assert machine.doctor(before=AS_SAM).ok


def test_amds_drivers_need_amdgpu(machine):
    machine.card("0000:03:00.0", "1002:6798", "radeon", "renderD128")
    machine.driver("libamdocl-orca64.so", "no-devices=1")
    assert "amdgpu.si_support=1" in machine.doctor().only("error gpu-uncovered").fix


def test_rocm_may_crash_on_a_gpu_that_the_kernel_left_out(machine):
    machine.card("0000:03:00.0", "1002:67df", "amdgpu", "renderD128")
    machine.node("/dev/kfd")
    machine.write("/sys/class/kfd/kfd/topology/nodes/0/properties", "device_id 0\n")
    machine.driver("libamdocl64.so", "fails-list=crash")
    finding = machine.doctor().only("error gpu-uncovered")
    assert "KFD topology" in finding.summary
    assert finding.command == "apt install mesa-opencl-icd"


def test_a_gpu_that_is_too_old_does_not_hide_another(machine):
    machine.card("0000:00:02.0", "8086:0412", "i915", "renderD128")
    assert "Beignet" in machine.doctor().only("error no-driver").fix
    machine.card("0000:03:00.0", "8086:56a0", "i915", "renderD129")
    assert machine.doctor().only("error no-driver").command == "apt install intel-opencl-icd"


def test_a_node_that_a_driver_made_is_no_gpu(machine):
    machine.node("/dev/nvidiactl", number=(195, 255))
    machine.driver("libnvidia-opencl.so.1", "no-platform=1")
    machine.cpu()
    assert not machine.doctor().complaints


@pytest.mark.parametrize("stage", ["needs-file", "context-needs-file"])
def test_any_error_of_a_node_is_reported(machine, stage):
    machine.nvidia_card()
    machine.refuse("/dev/nvidia-uvm", "EIO")
    machine.driver("libnvidia-opencl.so.1", "device=gpu|NVIDIA L4", f"{stage}=/dev/nvidia-uvm")
    finding = machine.doctor().only("error kernel-module")
    assert "/dev/nvidia-uvm: Input/output error" in finding.text
    assert finding.command == "modprobe -r nvidia_uvm && modprobe nvidia_uvm"


def test_nvidias_library_of_the_modules_release_is_taken(machine):
    machine.nvidia_card("550.90.07")
    machine.mock(f"{LIB}/libnvidia-opencl.so.550.90.07", "device=gpu|NVIDIA L4")
    machine.mock(f"{LIB}/libnvidia-opencl.so.555.42.02", "no-platform=1")
    machine.register(machine.link(f"{LIB}/libnvidia-opencl.so.1", "libnvidia-opencl.so.555.42.02"))
    report = machine.doctor()
    assert report.working == ["NVIDIA L4"]
    finding = report.only("warning driver-unregistered")
    assert "matches the kernel module, 550.90.07" in finding.text
    with machine.keeping(VENDORS):
        assert not machine.after(finding).complaints


def test_rocm_tells_no_pci_domain(machine):
    for domain in range(4):
        machine.card(f"000{domain}:01:00.0", "1002:74a0", "amdgpu", f"renderD{128 + domain}")
    machine.node("/dev/kfd")
    machine.driver("libamdocl64.so", *["device=gpu|AMD MI300A|0000:01:00.0"] * 4)
    assert not machine.doctor().complaints
    machine.driver("libamdocl64.so", *["device=gpu|AMD MI300A|0000:01:00.0"] * 3)
    machine.doctor().only("error gpu-uncovered")


def test_hips_variable_hides_nothing_from_opencl(machine):
    machine.card("0000:03:00.0", "1002:73bf", "amdgpu", "renderD128")
    machine.card("0000:04:00.0", "1002:164e", "amdgpu", "renderD129")
    machine.node("/dev/kfd")
    machine.driver("libamdocl64.so", "device=gpu|AMD gfx1030|0000:03:00.0")
    machine.variables["HIP_VISIBLE_DEVICES"] = "0"
    report = machine.doctor()
    report.only("error gpu-uncovered")
    assert "HIP" not in repr(report)


def test_polaris_is_sent_to_mesa(machine):
    machine.card("0000:03:00.0", "1002:67df", "amdgpu", "renderD128")
    machine.node("/dev/kfd")
    machine.cpu()
    assert machine.doctor().only("error gpu-uncovered").command == "apt install mesa-opencl-icd"

    # With this variable ROCm lists the card, and cannot build for it.
    machine.driver("libamdocl64.so", "needs-variable=ROC_ENABLE_PRE_VEGA", "fails-build=error")
    finding = machine.doctor().only("error gpu-uncovered")
    assert finding.command == "apt install mesa-opencl-icd"
    assert "ROC_ENABLE_PRE_VEGA=1 it is listed, but" in finding.text


def intel_machine(machine, model, *settings, release=""):
    machine.distribution("ubuntu", "24.04", "noble")
    machine.card("0000:00:02.0", f"8086:{model}", "i915", "renderD128")
    machine.cpu()
    if settings:
        machine.driver("intel-opencl/libigdrcl.so", *settings)
        entry = f"Package: intel-opencl-icd\nVersion: {release}-1\n"
        machine.write("/var/lib/dpkg/status", entry if release else "")


def test_a_small_bar_is_the_firmwares_fault(machine):
    complaint = "prints=WARNING: Small BAR detected for device 0000:00:02.0"
    intel_machine(machine, "56a0", "no-devices=1", complaint)
    assert "Resizable BAR" in machine.doctor().only("error gpu-uncovered").fix


def test_a_small_bar_also_shows_on_the_bus(machine):
    intel_machine(machine, "e20b", "no-platform=1", release="25.18.33578.6")
    resources = "/sys/devices/pci0000:00/0000:00:02.0/resource"
    machine.write(resources, "0x0000004000000000 0x000000400fffffff 0x000000000014220c\n")
    assert "Resizable BAR" in machine.doctor().only("error gpu-uncovered").fix
    machine.write(resources, "0x0000004000000000 0x00000043ffffffff 0x000000000014220c\n")
    assert "BAR" not in repr(machine.doctor())


def test_an_older_gpu_may_have_been_forced_onto_xe(machine):
    intel_machine(machine, "56a0", "no-platform=1", release="26.05.37020.3")
    machine.card("0000:00:02.0", "8086:56a0", "xe", "renderD128")
    assert "force_probe" in machine.doctor().only("error gpu-uncovered").fix


def test_a_broken_manifest_does_not_explain_nvidias_gpu_under_wsl(machine):
    machine.node("/dev/dxg")
    machine.write("/usr/lib/wsl/lib/libcuda.so.1")
    machine.register("libnvidia-opencl.so.1")
    machine.cpu()
    report = machine.doctor()
    assert "ships no OpenCL for WSL" in report.find("error gpu-uncovered").fix
    assert "apt " not in repr(report)


def test_a_gpu_that_condas_variable_hides_is_missing(machine):
    machine.card("0000:00:02.0", "8086:9a49", "i915", "renderD128")
    machine.driver("libigdrcl.so", "device=igpu|Intel Iris Xe")
    machine.write(f"/opt/env{VENDORS}/a.icd", machine.mock("/opt/env/lib/a.so", "device=cpu|cpu"))
    machine.variables["OCL_ICD_VENDORS"] = f"/opt/env{VENDORS}"
    assert machine.doctor().ok
    machine.variables["CONDA_PREFIX"] = "/opt/env"
    assert "Intel Iris Xe" in machine.after(machine.doctor().only("error device-hidden")).working


def test_intels_runtime_may_be_older_than_the_gpu(machine):
    intel_machine(machine, "64a0", "no-platform=1", release="23.43.27642.40")
    finding = machine.doctor().only("error gpu-uncovered")
    assert "its release is 23.43.27642.40" in finding.text
    assert "Lunar Lake needs release 24.31" in finding.text
    assert "ppa:kobuk-team/intel-graphics" in finding.command


def test_intels_runtime_gets_past_linux_6_8(machine):
    needs = "needs-variable=NEOReadDebugKeys", "needs-variable=OverrideGpuAddressSpace"
    intel_machine(machine, "9a49", "device=igpu|Intel Iris Xe", *needs)
    machine.kernel("6.8.0-31-generic")
    finding = machine.doctor().only("error driver-needs-variable")
    assert finding.command == "export NEOReadDebugKeys=1 OverrideGpuAddressSpace=48"
    assert "Intel Iris Xe" in machine.after(finding).working


@pytest.mark.parametrize("model", ["4e61", "4571", "3e92"])
def test_intels_older_gpus_get_the_legacy_runtime(machine, model):
    intel_machine(machine, model)
    machine.distribution("debian", "13", "trixie")
    assert "intel-opencl-icd-legacy1" in machine.doctor().only("error gpu-uncovered").fix


def test_a_newer_runtime_than_the_distributions_has_dropped_them(machine):
    intel_machine(machine, "3e92", "no-platform=1", release="24.39.31294.12")
    assert "intel-opencl-icd-legacy1" in machine.doctor().only("error gpu-uncovered").fix


def test_a_refusal_without_evidence_has_an_unknown_cause(machine):
    intel_machine(machine, "9a49", "no-devices=1", release="24.52.32224.5")
    assert "does not offer the GPU is unknown" in machine.doctor().only("error gpu-uncovered").text


def test_a_kernel_may_be_older_than_the_gpu(machine):
    machine.card("0000:00:02.0", "8086:64a0")
    machine.write("/sys/module/i915/uevent")
    machine.cpu()
    assert machine.doctor().only("error kernel-module").fix == "boot Linux 6.12 or later"
