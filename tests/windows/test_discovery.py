"""Where drivers come from. tests/discovery has the rules in full, on Linux."""

from wine import KHRONOS_KEY, SYSTEM32, windows_path


def test_the_registry_is_read_whatever_it_holds(windows):
    vendors = rf"{KHRONOS_KEY}\Vendors"
    windows.run("reg", "add", vendors, "/v", "a", "/t", "REG_MULTI_SZ", "/d", "x" * 3000, "/f")
    windows.register(windows.mock("off.dll", register=False), value=1)
    windows.register(windows.mock("here.dll", register=False).name)
    windows.register(windows.mock(SYSTEM32 / "bare.dll", register=False).name)
    windows.register(windows.folder / "layer.dll", value=3, key="Layers")
    devices, log = windows.devices()
    assert devices == ["bare"]
    assert "names here.dll, which is not in the system folder" in log
    assert rf"skipped the layer C:\test\layer.dll from {KHRONOS_KEY}\Layers" in log


def test_adapters_variables_and_conda_with_windows_paths(windows):
    def mock(path, name):
        return windows_path(windows.mock(path, register=False, device=f"gpu|{name}"))

    first, second = mock("a b/first.dll", "a"), mock("\u00fc/second.dll", "b")
    old, new = mock("old/amdocl64.dll", "gfx"), mock("new/AMDOCL64.DLL", "gfx")
    conda = mock("conda/Library/bin/cpu.dll", "c")
    windows.write("conda/Library/etc/OpenCL/vendors/cpu.icd", "cpu.dll\r\n")
    mock("here.dll", "d")
    result = windows.run(
        windows.program("adapters.exe"),
        *("31.0.9.1", old, "31.0.10.1", new),
        ocl_icd_filenames=f'"{first}";{second};here.dll;.\\here.dll;C:here.dll',
        CONDA_PREFIX=r"C:\test\conda",
    )
    lines = result.output.splitlines()
    kept = [line[5 : line.index(" from ")] for line in lines if line.startswith("kept ")]
    assert kept == [first, second, new, conda]
    assert f"{old} is an outdated copy of {new}" in result.output
    assert "repaired" not in result.output
