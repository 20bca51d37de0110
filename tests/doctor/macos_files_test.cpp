// Tests what the doctor gathers from the files of a Mac.
#include "doctor/gather/workaround_plans.hpp"
#include "doctor/mac_tree.hpp"
#include "doctor/report.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using doctor::Strings;
using testing::ElementsAre;
using testing::IsEmpty;

class MacFiles : public MacTree {
protected:
    /// Examines the target beside a working framework, and returns the ids of the errors and
    /// warnings.
    Strings faults_of(const std::string& file, const Strings& mapped = {},
                      const Strings& scripts = {}) {
        doctor::Facts facts{.system = system, .drivers = drivers};
        for (const auto& [name, value] : host.environment.variables())
            facts.system.variables[name] = value;
        facts.drivers.push_back({{.origin = discovery::Origin::framework,
                                  .library = std::string(discovery::apple_framework),
                                  .listing = {{.devices = {{}}, .is_direct = true}}},
                                 {.probed = true},
                                 {{.probed = true}}});
        program = doctor::gather_macos_program({file, file, host.environment, mapped, {}, scripts},
                                               host, facts);
        facts.program = program;
        Strings ids;
        for (const auto& finding : doctor::diagnose(facts).findings) {
            if (finding.severity != doctor::Severity::note)
                ids.push_back(text::concat(name_of(finding.severity), ' ', name_of(finding.id)));
        }
        return ids;
    }

    void add_pocl(const std::string& arch) {
        const auto library = loader("opt/homebrew/lib/libpocl.2.dylib", arch);
        drivers.push_back({{.origin = discovery::Origin::homebrew,
                            .library = library,
                            .listing = {{.devices = {{}}}}},
                           {.probed = true},
                           {{.probed = true}}});
    }

    std::vector<doctor::Driver> drivers;
    doctor::Program program;
};

TEST_F(MacFiles, APyOpenCLOnTheFrameworkIsAFaultOnlyBesidePocl) {
    const auto python = Macho{}.build(*this, "env/bin/python3");
    const auto module = Macho{.imports = {"clFinish", "PyList_New"},
                              .flags = {framework(), "-undefined", "dynamic_lookup"}}
                            .build(*this, "env/pyopencl/_cl.darwin.so");
    EXPECT_THAT(faults_of(python, {module}), IsEmpty());
    EXPECT_EQ(program.user, module);
    EXPECT_THAT(program.functions, ElementsAre("clFinish"));
    add_pocl("arm64");
    EXPECT_THAT(faults_of(python, {module}), ElementsAre("warning program-uses-framework"));
}

TEST_F(MacFiles, TheFrameworkIsTooOldForOpenCL2) {
    const auto stub = system_stub(*this, discovery::apple_framework, {"clSVMAlloc"});
    EXPECT_THAT(faults_of(Macho{.imports = {"clSVMAlloc"}, .flags = {stub}}.build(*this, "app")),
                ElementsAre("error loader-outdated"));
}

TEST_F(MacFiles, AFrameworkThatIsOpenedByPathCountsToo) {
    const auto names =
        std::string("libOpenCL.dylib\0/System/Library/Frameworks/OpenCL.framework/OpenCL\0", 67);
    const auto app = write("app", MachoBytes(MachoBytes::program).bytes() + names);
    EXPECT_THAT(faults_of(app), IsEmpty());
    EXPECT_TRUE(program.uses_framework());
    add_pocl("arm64");
    const auto with_anycl = write("own", read(app) + "ANYCL_PROBE_TIMEOUT" + '\0');
    EXPECT_THAT(faults_of(with_anycl), IsEmpty());
}

TEST_F(MacFiles, AModuleOfTheOtherArchitectureBreaksItsPython) {
    const auto python = Macho{.arch = "x86_64"}.build(*this, "env/bin/python3");
    EXPECT_THAT(faults_of(python, {user_of(framework(), "env/pyopencl/_cl.darwin.so")}),
                ElementsAre("error program-broken"));
    EXPECT_TRUE(program.is_translated);
}

TEST_F(MacFiles, AnIntelProgramNeedsAnIntelDriver) {
    const auto app = user_of(loader("lib/libOpenCL.1.dylib", "x86_64"), "app", "x86_64");
    host.environment.set("DYLD_LIBRARY_PATH", "/lib");
    add_pocl("arm64");
    EXPECT_THAT(faults_of(app),
                ElementsAre("error driver-wrong-architecture", "warning under-rosetta"));
    add_pocl("x86_64");
    EXPECT_THAT(faults_of(app), ElementsAre("warning under-rosetta"));
}

TEST_F(MacFiles, AUniversalProgramRunsNatively) {
    const auto library = framework();
    const auto app = write("app", universal({read(Macho{.arch = "x86_64"}.build(*this, "intel")),
                                             read(user_of(library, "arm"))}));
    EXPECT_THAT(faults_of(app), IsEmpty());
    EXPECT_FALSE(program.is_translated);
    EXPECT_TRUE(program.uses_framework());
}

TEST_F(MacFiles, AScriptThroughEnvLosesTheVariableThatItsInterpreterNeeds) {
    const auto app = user_of(loader("keg/libOpenCL.1.dylib"), "bin2/lua");
    EXPECT_THAT(faults_of(app), ElementsAre("error loader-missing"));
    host.environment.set("DYLD_LIBRARY_PATH", "/keg");
    EXPECT_THAT(faults_of(app), IsEmpty());
    EXPECT_THAT(faults_of(app, {}, {write("direct", "#!/bin2/lua\n")}), IsEmpty());
    EXPECT_THAT(faults_of(app, {}, {write("script", "#!/usr/bin/env lua\n")}),
                ElementsAre("error variable-stripped"));
    EXPECT_THAT(faults_of(copy(app, "usr/bin/lua")), ElementsAre("error variable-stripped"));
    EXPECT_THAT(faults_of(copy(app, "usr/local/bin/lua")), IsEmpty());
}

TEST_F(MacFiles, ALibraryAloneMayGetItsLoaderFromAProgram) {
    EXPECT_THAT(faults_of(user_of(loader("keg/libOpenCL.1.dylib"), "libplugin.dylib")), IsEmpty());
}

TEST_F(MacFiles, AnInstalledSdkIsTriedOnABrokenDevice) {
    const doctor::Driver pocl{.alone = {.probed = true, .listing = {{.devices = {{}}}}},
                              .devices = {{.probed = true, .fault = discovery::Fault{}}}};
    const auto tried = [&] {
        for (auto& attempt : doctor::plan_workarounds(pocl, host, {}, "")) {
            if (attempt.probe.changes.contains("SDKROOT")) return attempt.probe.changes["SDKROOT"];
        }
        return std::string();
    };
    EXPECT_EQ(tried(), "");
    write("Library/Developer/CommandLineTools/SDKs/MacOSX.sdk/usr/lib/libSystem.tbd", "");
    EXPECT_EQ(tried(), "/Library/Developer/CommandLineTools/SDKs/MacOSX.sdk");
    host.environment.set("SDKROOT", tried());
    EXPECT_EQ(tried(), "");
}

}  // namespace
}  // namespace anycl::test
