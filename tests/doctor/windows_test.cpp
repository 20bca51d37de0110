// Tests reports from Windows, given as the facts that the doctor would have gathered there.
#include <gmock/gmock.h>

#include "discovery/windows_sources.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/report.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Fate;
using discovery::Fault;
using discovery::Origin;
using testing::ElementsAre;
using testing::IsEmpty;

const std::string driver_store = R"(C:\Windows\System32\DriverStore\FileRepository\)";
const std::string vendors_key = discovery::vendors_key(false);

class WindowsReport : public testing::Test {
protected:
    static discovery::DeviceListing gpu(const std::string& name, std::uint32_t vendor_id) {
        return {.name = name, .vendor_id = vendor_id, .type = discovery::DeviceType::gpu};
    }

    void plug_in(const os::DisplayAdapter& adapter) {
        facts.hardware =
            windows_hardware({.adapters = {adapter, {.instance = R"(SWD\RemoteDisplay)"}}});
    }

    Driver& add(Origin origin, const std::string& library,
                const std::vector<discovery::DeviceListing>& devices) {
        const discovery::Listing listing{{.name = "platform", .devices = devices}};
        const auto source = origin == Origin::adapter ? "OpenCLDriverName of GPU" : vendors_key;
        facts.drivers.push_back(
            {{origin, origin == Origin::unregistered ? "" : source, library, library},
             {.probed = true, .listing = listing},
             {devices.size(), {.probed = true}}});
        facts.drivers.back().candidate.listing = listing;
        return facts.drivers.back();
    }

    Driver& add_radeon() {
        return add(Origin::adapter, driver_store + R"(u2\B2\amdocl64.dll)",
                   {gpu("gfx1030", 0x1002)});
    }

    /// Adds a program whose loader lists these devices.
    Program& program(const std::string& loader,
                     std::vector<discovery::DeviceListing> devices = {}) {
        return facts.program.emplace(Program{
            .path = R"(C:\My App\app.exe)",
            .user = R"(C:\My App\app.exe)",
            .loader_names = {"OpenCL.dll"},
            .loader =
                Loader{.path = loader,
                       .verdict = {.probed = true, .listing = {{.devices = std::move(devices)}}}},
            .winning_folder = R"(C:\My App)"});
    }

    /// Saves and loads the facts, and returns "severity id: summary | evidence | fix" for each
    /// error and warning.
    Strings judge() const {
        Strings lines;
        for (const Finding& f : diagnose(deserialize(serialize(facts)).value).findings) {
            const auto line = text::concat(name_of(f.severity), ' ', name_of(f.id), ": ", f.summary,
                                           " | ", text::join(f.evidence, "; "), " | ", f.fix);
            for (const char* of_linux : {"/etc", ".icd", "manifest ", "sudo", "export ", "LD_",
                                         ".so", "dmesg", "ocl-icd", "#", "unset"})
                EXPECT_FALSE(text::contains(line, of_linux)) << line;
            if (f.severity != Severity::note) lines.push_back(line);
        }
        return lines;
    }

    static testing::Matcher<std::string> says(const std::string& kind, const Strings& parts) {
        std::vector<testing::Matcher<std::string>> all{testing::StartsWith(kind + ':')};
        for (const auto& part : parts) all.emplace_back(testing::HasSubstr(part));
        return testing::AllOfArray(all);
    }

    const os::DisplayAdapter geforce{
        .name = "GeForce RTX 3080",
        .instance = R"(PCI\VEN_10DE&DEV_2206&REV_A1\4&2283F625&0&0019)",
        .bus = 0x2b,
        .service = "nvlddmkm"};
    Facts facts{.system = {.has_system_loader = true,
                           .kind = os::System::windows,
                           .own_files = {R"(C:\anycl\OpenCL.dll)", R"(C:\anycl\anycl-probe.exe)"}}};
};

TEST_F(WindowsReport, AHealthyMachineHasNothingToRead) {
    plug_in(geforce);
    auto device = gpu("GeForce RTX 3080", 0x10de);
    device.pci_address = "0000:2b:00.0";
    add(Origin::adapter, driver_store + R"(nv\nvopencl64.dll)", {device});
    EXPECT_THAT(diagnose(facts).findings, IsEmpty());
    EXPECT_EQ(facts.hardware.pci.at(0).address, device.pci_address);
}

TEST_F(WindowsReport, WithNoDriverItNamesTheRegistryAndTheVendor) {
    plug_in(geforce);
    EXPECT_THAT(judge(), ElementsAre(says("error no-driver", {vendors_key, "GeForce RTX 3080",
                                                              "start https://www.nvidia.com"})));
    add_radeon();
    EXPECT_THAT(judge(), ElementsAre(says("error gpu-uncovered", {"0000:2b:00.0", "nvidia.com"})));
}

TEST_F(WindowsReport, DeviceManagerExplainsAMissingGpu) {
    const auto with = [this](auto change) {
        auto adapter = geforce;
        change(adapter);
        plug_in(adapter);
        return judge();
    };
    EXPECT_THAT(with([](auto& a) { a.problem = 22; }),
                ElementsAre(says("error gpu-powered-off",
                                 {"pnputil /enable-device \"" + geforce.instance + '"'})));
    EXPECT_THAT(with([](auto& a) { a.problem = 43; }),
                ElementsAre(says("error kernel-module", {"code 43"})));
    EXPECT_THAT(with([](auto& a) { a.needs_restart = true; }),
                ElementsAre(says("error kernel-module", {"shutdown /r"})));
    EXPECT_THAT(with([](auto& a) { a.service = "BasicDisplay"; }),
                ElementsAre(says("error kernel-module", {"basic display driver", "nvidia.com"})));
}

// This is PyOpenCL's issues 242 and 442, here with no better copy on the machine.
TEST_F(WindowsReport, TheSystemsLoaderLacksFunctions) {
    add_radeon();
    auto& python = program(R"(C:\Windows\System32\OpenCL.dll)");
    for (const char* name : {"clCreateProgramWithIL", "clEnqueueSVMMigrateMem"}) {
        python.links.push_back({.kind = LinkProblem::Kind::missing_symbol,
                                .chain = {"_cl.pyd", "opencl.DLL"},
                                .symbol = name});
    }
    EXPECT_THAT(judge(),
                ElementsAre(says("error loader-outdated",
                                 {"OpenCL 2.1: clCreateProgramWithIL, clEnqueueSVMMigrateMem",
                                  R"(| copy C:\anycl\OpenCL.dll "C:\My App\OpenCL.dll" && )"})));
}

// This is Mandelbulber's issue 592 and ethminer's issue 2001, and then the Khronos loader's issue
// 84.
TEST_F(WindowsReport, AnOldLoaderMissesAnAdaptersDriver) {
    auto& driver = add_radeon();
    auto& loader = *program(R"(C:\My App\OpenCL.dll)").loader;
    EXPECT_THAT(judge(), ElementsAre(says("error loader-looks-elsewhere",
                                          {"reads only the Vendors key", "amdocl64.dll",
                                           R"(| move "C:\My App\OpenCL.dll" )"})));
    loader.folders = {"OpenCLDriverName"};
    driver.candidate.source = "OpenCLDriverName (REG_MULTI_SZ) of GPU";
    EXPECT_THAT(judge(), ElementsAre(says("error loader-looks-elsewhere", {"only a REG_SZ"})));
}

// This is the Khronos loader's issue 25.
TEST_F(WindowsReport, A32BitProgramHasNoDriver) {
    add_radeon();
    auto& old = program(R"(C:\Windows\SysWOW64\OpenCL.dll)");
    old.loader->verdict = {};
    old.foreign_machine = "i386";
    EXPECT_THAT(judge(), ElementsAre(says("error driver-wrong-architecture", {"i386", "32-bit"})));
}

// This is OpenCL.jl's issue 266.
TEST_F(WindowsReport, AnElevatedProcessIgnoresItsVariable) {
    facts.system.is_root = true;
    facts.system.ignored_variables = {{"OCL_ICD_FILENAMES", R"(C:\j\pocl.dll)"},
                                      {"CONDA_PREFIX", "c"}};
    facts.overlooked = {{{.library = R"(C:\j\pocl.dll)"}, "OCL_ICD_FILENAMES"}};
    EXPECT_THAT(judge(), ElementsAre(says("error setting-ignored",
                                          {"an elevated process ignores OCL_ICD_FILENAMES",
                                           "reg add " + vendors_key + R"( /v C:\j\pocl.dll )"})));
}

// This is ROCm's issue 5914.
TEST_F(WindowsReport, ADriverHangsInItsFirstContext) {
    add_radeon().devices[0].fault = Fault{Fault::Kind::hung, discovery::Stage::context, "20 s"};
    EXPECT_THAT(judge(), ElementsAre(says("error driver-hang", {"creating a context", "amd.com"})));
}

// This is ROCm's issue 6328 and clinfo's issue 85.
TEST_F(WindowsReport, AnOutdatedCopyListsTheSameGpu) {
    const auto current = add_radeon().candidate.library;
    auto& old =
        add(Origin::adapter, driver_store + R"(u1\B1\amdocl64.dll)", {gpu("gfx1030", 0x1002)});
    old.candidate.fate = Fate::outdated;
    old.candidate.newer_copy = current;
    EXPECT_THAT(judge(), ElementsAre(says("warning driver-duplicate",
                                          {"two copies of the AMD driver", "u1", "one release"})));
    old.candidate.origin = Origin::registry;
    old.candidate.source = vendors_key;
    EXPECT_THAT(judge(), ElementsAre(says("warning driver-duplicate",
                                          {"/t REG_DWORD /d 1 /f & rem as administrator"})));
}

// This is darktable's issue 12266.
TEST_F(WindowsReport, TheMappingLayerStandsBesideANativeDriver) {
    add(Origin::package, R"(C:\pack\x64\OpenCLOn12.dll)", {gpu("Radeon RX 6800", 0x1002)});
    EXPECT_THAT(judge(), IsEmpty());
    add_radeon();
    EXPECT_THAT(judge(), ElementsAre(says("warning driver-duplicate",
                                          {"Direct3D 12", "Remove-AppxPackage"})));
    program(R"(C:\Windows\System32\OpenCL.dll)", {gpu("gfx1030", 0x1002)});
    EXPECT_EQ(judge().size(), 1) << "a loader that does not know the package loses nothing";
}

// This is LightGBM's issue 2221.
TEST_F(WindowsReport, TheProgramsLoaderPutsACpuFirst) {
    const discovery::DeviceListing cpu{.name = "Ryzen 7", .type = discovery::DeviceType::cpu};
    add(Origin::registry, R"(C:\sdk\cpu.dll)", {cpu});
    add_radeon();
    program(R"(C:\Windows\System32\OpenCL.dll)", {cpu, gpu("gfx1030", 0x1002)});
    EXPECT_THAT(judge(),
                ElementsAre(says("warning default-device", {"Ryzen 7", "gfx1030", "copy "})));
}

// This is MeshroomCL's issue 29.
TEST_F(WindowsReport, ThereIsNoLoader) {
    add_radeon();
    facts.system.has_system_loader = false;
    EXPECT_THAT(judge(), IsEmpty());
    program("").loader.reset();
    EXPECT_THAT(judge(),
                ElementsAre(says("error loader-missing", {"asks for OpenCL.dll", "| copy "})));
}

TEST_F(WindowsReport, VariablesAreSetAsCmdDoes) {
    add_radeon().devices[0].fault = Fault{Fault::Kind::call_failed, discovery::Stage::context};
    add(Origin::registry, R"(C:\other.dll)", {gpu("other", 0x10de)});
    facts.system.variables = {{"ANYCL_STRICT", "maybe"}};
    EXPECT_THAT(judge(),
                ElementsAre(says("error device-unusable", {R"(set "ANYCL_DEVICES=!gfx1030")"}),
                            says("warning default-device", {"setx"}),
                            says("warning setting-ignored", {R"(set "ANYCL_STRICT=")"})));
    facts.drivers[0].candidate.listing[0].devices[0].name = "a\"&%OS%";
    EXPECT_THAT(judge()[0], testing::HasSubstr(R"((set ANYCL_DEVICES=!a^"^&^%OS^%))"));
}

TEST_F(WindowsReport, AWheelsOwnLoaderIsReplacedUnderItsOwnName) {
    add_radeon();
    program(R"(C:\wheel.libs\opencl-1f2e.dll)").links = {{.kind = LinkProblem::Kind::missing_symbol,
                                                          .chain = {"_cl.pyd", "opencl-1f2e.dll"},
                                                          .symbol = "clSVMAlloc",
                                                          .would_do = R"(C:\new\OpenCL.dll)"}};
    EXPECT_THAT(judge(), ElementsAre(says("error loader-outdated",
                                          {R"(opencl-1f2e.dll.old && copy C:\new\OpenCL.dll )"
                                           R"(C:\wheel.libs\opencl-1f2e.dll)"})));
}

TEST_F(WindowsReport, ProfilesAreMasked) {
    facts.system.description = R"(c:\users\Al Smith\a;D:/Users/ALSMIT~1/b E:\p\al\c)";
    EXPECT_EQ(masked(facts, {{R"(E:\p\al)"}}).system.description,
              R"(c:\users\USER\a;D:/Users/USER/b C:\Users\USER\c)");
}

TEST_F(WindowsReport, ADriverOfTheOtherWordSizeIsMentioned) {
    facts.system.other_size_drivers = {R"(C:\old\driver32.dll)"};
    EXPECT_THAT(judge(),
                ElementsAre(says("error no-driver", {"for 64-bit programs", "driver32.dll"})));
}

}  // namespace
}  // namespace anycl::doctor
