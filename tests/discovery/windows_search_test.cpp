// Windows' rules on recorded values. The paths and libraries are this system's, so that the same
// tests run on Linux and on Windows. No library is ever loaded.
#include <filesystem>

#include <gmock/gmock.h>

#include "discovery/arrangement.hpp"
#include "discovery/screening.hpp"
#include "discovery/search.hpp"
#include "os/paths.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Type = os::RegistryValue::Type;

class OnWindows : public testing::Test, protected test::Sandbox {
protected:
    std::string dll(const std::string& name) const { return write(name, bytes_); }

    std::string stored(const std::string& name) const {
        return dll("Windows/System32/DriverStore/FileRepository/" + name);
    }

    static os::RegistryValue names(const std::string& path, const std::string& suffix = "") {
        return {"OpenCLDriverName" + suffix, Type::text, 0, {path}};
    }

    static os::DisplayAdapter radeon(const std::string& version, os::RegistryValues drivers = {}) {
        return {.name = "Radeon",
                .version = version,
                .drivers = std::move(drivers),
                .instance = R"(PCI\VEN_1002&DEV_73BF&SUBSYS_0E3A1002&REV_C1\6&1A&0&0019)"};
    }

    /// Returns "origin:folder/file" for each kept candidate, and "fate:file" for each other.
    static std::vector<std::string> summary_of(const std::vector<Candidate>& candidates) {
        std::vector<std::string> lines;
        for (const auto& c : candidates) {
            lines.push_back(c.is_kept()
                                ? text::concat(name_of(c.origin), ':',
                                               os::file_name(os::parent(c.library)), '/',
                                               os::file_name(c.library))
                                : text::concat(name_of(c.fate), ':', os::file_name(c.name)));
        }
        return lines;
    }

    std::vector<std::string> found() const { return summary_of(find_candidates(host)); }

    /// Screens the candidates as if each library listed the GPUs that `gpus` gives for its folder's
    /// name.
    std::vector<Candidate> screened(std::map<std::string, std::vector<std::string>> gpus) const {
        auto candidates = find_candidates(host);
        screen(candidates, [&gpus](const std::vector<ProbeRequest>& requests) {
            std::vector<Verdict> verdicts;
            for (const ProbeRequest& request : requests) {
                PlatformListing platform;
                for (const auto& library : request.libraries) {
                    for (const auto& name : gpus[os::file_name(os::parent(library))])
                        platform.devices.push_back({.name = name, .type = DeviceType::gpu});
                }
                verdicts.push_back({.probed = true, .listing = {platform}});
            }
            return verdicts;
        });
        return candidates;
    }

    Host host{.system = os::System::windows,
              .windows = os::WindowsSetup{.folders = {folder("Windows"), folder("Windows/System32"),
                                                      folder("Windows/SysWOW64")}}};
    os::WindowsSetup& windows = host.windows;

private:
    std::string bytes_ = test::read(ANYCL_MOCK_LIBRARY);
};

TEST_F(OnWindows, TakesEverySourceInOrder) {
    host.environment.set("OCL_ICD_FILENAMES",
                         '"' + dll("a b/1.dll") + "\"; " + dll("ü/2.dll") + ';');
    windows.kernel_adapters = {{.drivers = {names(dll("k/3.dll"))}}};
    windows.adapters = {
        {.drivers = {{"OpenCLDriverName", Type::text_list, 0, {dll("m/4.dll"), dll("m/5.dll")}}}},
        {.drivers = {names(path("k/3.dll"))}, .component_drivers = {names(dll("c/unused.dll"))}},
        {.component_drivers = {names(dll("c/6.dll"))}},
        {.drivers = {names(dll("r/waiting.dll"))}, .needs_restart = true}};
    windows.mapping_layers = os::parent(os::parent(dll("pack/x64/OpenCLOn12.dll")));
    windows.vendors = {{""}, {dll("v/7.dll")}, {os::file_name(dll("Windows/System32/8.dll"))}};
    write("conda/Library/etc/OpenCL/vendors/a.icd", os::file_name(dll("conda/Library/bin/9.dll")));
    folder("conda/conda-meta");
    host.program = path("conda/python.exe");

    EXPECT_THAT(found(), ElementsAre("variable:a b/1.dll", "variable:ü/2.dll", "adapter:k/3.dll",
                                     "adapter:m/4.dll", "adapter:m/5.dll", "adapter:c/6.dll",
                                     "package:x64/OpenCLOn12.dll", "registry:v/7.dll",
                                     "registry:System32/8.dll", "conda:bin/9.dll"));
    for (const auto& candidate : find_candidates(host)) EXPECT_THAT(candidate.repairs, IsEmpty());

    host.environment.unset("OCL_ICD_FILENAMES").set("OCL_ICD_VENDORS", path("v/7.dll"));
    EXPECT_THAT(found(), ElementsAre("variable:v/7.dll"));
}

TEST_F(OnWindows, IntelsWheelIsFoundOnceWithoutItsManifest) {
    write("venv/etc/OpenCL/vendors/intel-cpu.icd", "/opt/anaconda/lib/libintelocl.so\r\n");
    dll("venv/Library/bin/intelocl64.dll");
    write("venv/pyvenv.cfg", "");
    host.python_packages = path("venv/Lib/site-packages");
    EXPECT_THAT(found(), ElementsAre("virtual-environment:bin/intelocl64.dll"));
    host.program = path("venv/Scripts/python.exe");
    EXPECT_THAT(found(), ElementsAre("virtual-environment:bin/intelocl64.dll"));
}

TEST_F(OnWindows, A32BitProcessHasItsOwnNames) {
    windows.is_wow = true;
    windows.adapters = {{.drivers = {names(dll("a/64.dll")), names(dll("a/32.dll"), "Wow")}}};
    windows.mapping_layers = os::parent(os::parent(dll("pack/x86/OpenCLOn12.dll")));
    windows.vendors = {{dll("v/64.dll")}};
    windows.wow_vendors = {{dll("Windows/System32/b.dll")}};
    dll("Windows/SysWOW64/b.dll");
    EXPECT_THAT(found(), ElementsAre("adapter:a/32.dll", "package:x86/OpenCLOn12.dll",
                                     "registry:SysWOW64/b.dll"));
    EXPECT_THAT(find_candidates(host).back().source, HasSubstr("WOW6432Node"));
}

TEST_F(OnWindows, AValueThatIsNotZeroKeepsItsDriverOff) {
    windows.vendors = {{dll("Windows/System32/amdocl64.dll"), Type::number, 1},
                       {dll("v/text.dll"), Type::text, 0, {"0"}}};
    stored("u1/B1/amdocl64.dll");
    EXPECT_THAT(found(), ElementsAre("switched-off:amdocl64.dll", "registry:v/text.dll"));
    EXPECT_THAT(find_candidates(host)[1].repairs, ElementsAre(HasSubstr("not a REG_DWORD")));
}

TEST_F(OnWindows, AStalePathIsRepairedUnlessStrict) {
    windows.vendors = {{path("Windows/System32/DriverStore/FileRepository/u1/B1/amdocl64.dll")},
                       {path("gone/other.dll")},
                       {path("gone/lost.dll")}};
    stored("u2/B2/amdocl64.dll");
    stored("o2/other.dll");
    EXPECT_THAT(found(), ElementsAre("registry:B2/amdocl64.dll", "registry:o2/other.dll",
                                     "missing-library:lost.dll"));
    EXPECT_THAT(describe(find_candidates(host)[0]), HasSubstr("repaired: it names"));
    host.environment.set("ANYCL_STRICT", "1");
    EXPECT_THAT(found(), ElementsAre("bad-manifest:amdocl64.dll", "bad-manifest:other.dll",
                                     "missing-library:lost.dll"));
}

TEST_F(OnWindows, AnUnregisteredDriverIsSoughtOnlyForAnAdapterWithoutOne) {
    const auto old = stored("u1/B1/amdocl64.dll");
    const auto recent = stored("u2/B2/amdocl64.dll");
    std::filesystem::last_write_time(old,
                                     std::filesystem::last_write_time(old) - std::chrono::hours(1));
    dll("Windows/System32/nvopencl64.dll");
    EXPECT_THAT(found(),
                ElementsAre("unregistered:System32/nvopencl64.dll", "unregistered:B2/amdocl64.dll",
                            "unregistered:B1/amdocl64.dll"));
    windows.adapters = {radeon("1")};
    EXPECT_THAT(summary_of(screened({{"B1", {"gfx1030"}}, {"B2", {"gfx1030"}}})),
                ElementsAre("unregistered:B2/amdocl64.dll", "not-needed:amdocl64.dll"));
    host.environment.set("ANYCL_STRICT", "1");
    EXPECT_THAT(found(), IsEmpty());
    host.environment.unset("ANYCL_STRICT");
    windows.adapters = {radeon("1", {names(recent)})};
    EXPECT_THAT(found(), ElementsAre("adapter:B2/amdocl64.dll"));
}

TEST_F(OnWindows, AnOutdatedCopyGoesUnlessItHasADeviceOfItsOwn) {
    windows.adapters = {radeon("31.0.9.1", {names(stored("igpu/amdocl64.dll"))}),
                        radeon("31.0.10.1", {names(stored("dgpu/amdocl64.dll"))})};
    windows.vendors = {{dll("Windows/System32/amdocl64.dll")}};
    EXPECT_THAT(
        summary_of(screened({{"igpu", {"a", "b"}}, {"dgpu", {"a", "b"}}, {"System32", {"a"}}})),
        ElementsAre("outdated:amdocl64.dll", "adapter:dgpu/amdocl64.dll", "outdated:amdocl64.dll"));
    EXPECT_THAT(summary_of(screened({{"igpu", {"a"}}, {"dgpu", {"b"}}})),
                ElementsAre("adapter:igpu/amdocl64.dll", "adapter:dgpu/amdocl64.dll",
                            "outdated:amdocl64.dll"));
    host.environment.set("ANYCL_STRICT", "1");
    EXPECT_THAT(summary_of(screened({})), testing::Not(testing::Contains(HasSubstr("outdated"))));
}

TEST_F(OnWindows, NothingComesFromTheWorkingFolder) {
    dll("here/a.dll");
    dll("here/sub/b.dll");
    write("here/sub/c.icd", dll("c.dll"));
    windows.vendors = {{"a.dll"}, {"sub/b.dll"}};
    windows.layers = {{"./a.dll"}};
    host.environment.set("PATH", ".;;sub").set("OCL_ICD_FILENAMES", "b.dll;sub;sub/c.icd");
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(path("here"));
    auto candidates = find_candidates(host);
    candidates.push_back(find_layers(host).at(0));
    std::filesystem::current_path(before);

    ASSERT_EQ(candidates.size(), 6);
    for (const auto& candidate : candidates) EXPECT_FALSE(candidate.is_kept()) << candidate.name;
    EXPECT_THAT(candidates[4].reason, HasSubstr("no driver is taken from the working folder"));
}

TEST_F(OnWindows, AnElevatedProcessIgnoresTheVariablesThatNameCode) {
    write("conda/Library/etc/OpenCL/vendors/a.icd", dll("conda/a.dll"));
    windows.vendors = {{os::file_name(dll("tools/c.dll"))}};
    const os::Environment variables({"OCL_ICD_FILENAMES=" + dll("v/b.dll"), "ANYCL_DEVICES=gpu",
                                     "CONDA_PREFIX=" + path("conda"), "PATH=" + path("tools"),
                                     "OPENCL_LAYERS=" + dll("layer.dll")});
    host.set_environment(variables);
    EXPECT_THAT(found(),
                ElementsAre("variable:v/b.dll", "registry:tools/c.dll", "conda:conda/a.dll"));

    windows.is_elevated = true;
    host.set_environment(variables);
    EXPECT_THAT(found(), ElementsAre("missing-library:c.dll"));
    EXPECT_THAT(find_layers(host), IsEmpty());
    EXPECT_EQ(host.ignored.variables().size(), 3);
    EXPECT_EQ(Settings(host.environment).devices, "gpu");
}

TEST_F(OnWindows, LayersLoadByPriorityAndThenFromTheVariable) {
    windows.layers = {{dll("l/late.dll"), Type::number, 7}, {dll("l/early.dll"), Type::number, 2}};
    host.environment.set("OPENCL_LAYERS", dll("l/last.dll"));
    EXPECT_THAT(summary_of(find_layers(host)),
                ElementsAre("registry:l/early.dll", "registry:l/late.dll", "variable:l/last.dll"));
}

TEST_F(OnWindows, PlatformsKeepTheAdaptersOrderWithTheMappingLayerAndCpusLast) {
    windows.adapters = {{.drivers = {names(dll("one/a.dll"))}},
                        {.drivers = {names(dll("two/b.dll"))}}};
    windows.mapping_layers = os::parent(os::parent(dll("pack/x64/OpenCLOn12.dll")));
    windows.vendors = {{dll("cpu/c.dll")}, {dll("old/d.dll")}};
    auto candidates = screened({{"one", {"a"}},
                                {"two", {"b", "c"}},
                                {"x64", {"a", "b", "c"}},
                                {"cpu", {"e"}},
                                {"old", {"d"}}});
    candidates[3].listing[0].devices[0].type = DeviceType::cpu;
    std::vector<std::size_t> order;
    for (const auto& platform : arrange(candidates, Settings({})).platforms)
        order.push_back(platform.candidate);
    EXPECT_THAT(order, ElementsAre(0, 1, 4, 2, 3));
}

}  // namespace
}  // namespace anycl::discovery
