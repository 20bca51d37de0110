// Tests reports from Macs, on made-up facts.
#include <gmock/gmock.h>

#include "doctor/report.hpp"
#include "doctor/saved_facts.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::DeviceType;
using testing::ElementsAre;
using testing::IsEmpty;

class MacReport : public testing::Test {
protected:
    void load(const std::string& name) {
        auto saved = deserialize(
            test::read(ANYCL_SOURCE_DIR "/tests/doctor/fixtures/mac-" + name + ".json"));
        EXPECT_EQ(saved.error, "");
        facts = std::move(saved.value);
    }

    /// Saves and loads the facts, and returns "severity id: summary | evidence | fix" for each
    /// finding that is shown without --verbose, or else for each that is not.
    Strings shown(bool is_shown = true) const {
        Strings lines;
        for (const Finding& f : diagnose(deserialize(serialize(facts)).value).findings) {
            if (is_shown != (f.severity != Severity::note || f.is_shown_by_default)) continue;
            lines.push_back(text::concat(name_of(f.severity), ' ', name_of(f.id), ": ", f.summary,
                                         " | ", text::join(f.evidence, "; "), " | ", f.fix));
        }
        return lines;
    }

    Strings faults() const {
        auto lines = shown();
        std::erase_if(lines, [](const auto& line) { return line.starts_with("note"); });
        return lines;
    }

    static testing::Matcher<std::string> tells(const std::string& kind, const Strings& parts = {}) {
        std::vector<testing::Matcher<std::string>> all{testing::StartsWith(kind + ':')};
        for (const auto& part : parts) all.emplace_back(testing::HasSubstr(part));
        return testing::AllOfArray(all);
    }

    Driver& framework() { return facts.drivers.back(); }
    Driver& pocl() { return facts.drivers.front(); }

    /// Turns the program into one whose loader lists these platforms.
    Program& use_loader(const std::string& prefix, const discovery::Listing& listing) {
        return facts.program.emplace(
            Program{.path = prefix + "/bin/app",
                    .user = prefix + "/bin/app",
                    .loader_names = {"@rpath/libOpenCL.1.dylib"},
                    .loader = Loader{.path = prefix + "/lib/libOpenCL.1.dylib",
                                     .folders = {prefix + "/etc/OpenCL/vendors"},
                                     .verdict = {.probed = true, .listing = listing}}});
    }

    Facts facts;
};

TEST_F(MacReport, AHealthyMacGetsOnlyItsDevices) {
    load("healthy");
    EXPECT_THAT(shown(), IsEmpty());
    EXPECT_THAT(shown(false),
                ElementsAre(tells("note driver-duplicate", {"passed over: ", "apple.icd"}),
                            tells("note driver-direct"),
                            tells("note float64-unsupported",
                                  {"Apple M2", "conda install -c conda-forge pocl"})));
    use_loader(facts.system.variable("CONDA_PREFIX"), framework().candidate.listing);
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(MacReport, AnIntelMacMayListItsCpuFirst) {
    load("healthy");
    facts.system.is_apple_silicon = false;
    framework().candidate.listing[0].devices = {{.name = "Core i7", .type = DeviceType::cpu},
                                                {.name = "Radeon Pro", .type = DeviceType::gpu}};
    framework().devices.push_back({.probed = true});
    EXPECT_THAT(shown(), IsEmpty());
    EXPECT_THAT(shown(false), testing::Not(testing::Contains(tells("note float64-unsupported"))));
}

TEST_F(MacReport, AVirtualMachineNeedsPocl) {
    load("pyopencl-wheel");
    framework().candidate.listing[0].devices.clear();
    framework().devices.clear();
    EXPECT_THAT(faults(), ElementsAre(tells("error program-uses-framework")));
    facts.program.reset();
    EXPECT_THAT(shown(), IsEmpty());
    facts.drivers.erase(facts.drivers.begin());
    EXPECT_THAT(faults(),
                ElementsAre(tells("error platform-empty", {"virtual", "brew install pocl"})));
}

TEST_F(MacReport, AProgramOnTheFrameworkCannotSeePocl) {
    load("pyopencl-wheel");
    EXPECT_THAT(shown(),
                ElementsAre(tells("warning program-uses-framework",
                                  {"cannot see PoCL", "cpu-apple-m2", "conda-forge pyopencl pocl"}),
                            tells("note program-loader"),
                            tells("note device-set-aside", {"| anycl run --device pocl -- "})));
    facts.program->path = facts.program->user = "/Applications/App";
    EXPECT_THAT(faults(),
                ElementsAre(tells("warning program-uses-framework",
                                  {"| brew install opencl-icd-loader", "cannot see Apple's GPU",
                                   "anycl run -- /Applications/App"})));
    facts.drivers.erase(facts.drivers.begin());
    EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(MacReport, PoclIsChosenForOneCommandOnly) {
    load("pyopencl-wheel");
    const auto expect_choice = [this](const char* fix) {
        EXPECT_THAT(shown(), testing::Contains(tells("note device-set-aside", {fix})));
        EXPECT_THAT(shown(false), testing::Contains(tells("note float64-unsupported", {fix})));
    };
    expect_choice("| anycl run --device pocl -- PROGRAM");
    // The name would now select two devices.
    pocl().candidate.listing[0].devices.push_back({.name = "basic", .type = DeviceType::cpu});
    pocl().devices.push_back({.probed = true});
    expect_choice("| anycl run --device 1 -- PROGRAM");
}

TEST_F(MacReport, AnotherLoaderMissesOneSide) {
    load("pyopencl-wheel");
    use_loader("/opt/homebrew", pocl().candidate.listing);
    EXPECT_THAT(faults(),
                ElementsAre(tells("warning loader-looks-elsewhere",
                                  {"only ICDs", "| anycl run -- /opt/homebrew/bin/app"})));
    facts.system.variables["CONDA_PREFIX"] = "/conda";
    use_loader("/conda", {});
    EXPECT_THAT(faults(),
                ElementsAre(tells("error loader-looks-elsewhere", {"anycl run --device pocl -- "}),
                            tells("error loader-looks-elsewhere", {"ocl_icd_wrapper_apple"})));
}

TEST_F(MacReport, PoclWithoutTheSdkIsAnErrorThoughItIsSetAside) {
    load("pocl-without-sdk");
    const auto says_to = [](const char* fix) {
        return ElementsAre(tells("error compiler-broken", {"Apple's SDK", fix}));
    };
    EXPECT_THAT(faults(), says_to("| xcode-select --install"));
    pocl().devices[0].fault->kind = discovery::Fault::Kind::wrong_result;
    facts.system.sdk = "/Library/MacOSX.sdk";
    EXPECT_THAT(faults(), says_to("| sudo xcode-select --reset"));
    pocl().workarounds = {{Workaround::Kind::named_sdk, "SDKROOT", facts.system.sdk}};
    EXPECT_THAT(faults(), says_to("| export SDKROOT=/Library/MacOSX.sdk"));
}

TEST_F(MacReport, AnIntelAnyclCannotLoadANativeDriver) {
    load("rosetta");
    EXPECT_THAT(faults(),
                ElementsAre(tells("error driver-wrong-architecture", {"| use anycl-macos-arm64"}),
                            tells("warning under-rosetta", {"| use anycl-macos-arm64"})));
}

TEST_F(MacReport, AnIntelDriverSuitsOnlyAnIntelProgram) {
    load("rosetta");
    facts.system.is_translated = false;
    EXPECT_THAT(faults(), ElementsAre(tells("error driver-wrong-architecture",
                                            {"arch -arm64 /opt/homebrew/bin/brew install pocl"})));
    Program& program = use_loader("/usr/local", {});
    program.loader->verdict = {};
    program.foreign_machine = "x86-64";
    program.is_translated = true;
    program.foreign_drivers = {pocl().candidate.library};
    EXPECT_THAT(faults(), ElementsAre(tells("warning under-rosetta")));
    program.foreign_drivers.clear();
    facts.drivers.erase(facts.drivers.begin());
    EXPECT_THAT(faults(), ElementsAre(tells("error driver-wrong-architecture",
                                            {"arch -x86_64 /usr/local/bin/brew install pocl"}),
                                      tells("warning under-rosetta")));
}

TEST_F(MacReport, AStrippedVariableIsTheOneCauseOfAMissingLoader) {
    load("stripped-variable");
    EXPECT_THAT(shown(), ElementsAre(tells("error variable-stripped",
                                           {"DYLD_LIBRARY_PATH, because /usr/bin/env is",
                                            "| /Users/USER/venv/bin/python3 ./train.py"})));
    facts.system.variables.clear();
    EXPECT_THAT(faults(),
                ElementsAre(tells("error loader-missing",
                                  {"anycl run -- /Users/USER/venv/bin/python3 ./train.py"})));
}

TEST_F(MacReport, AdviceIsHarmlessWhenPasted) {
    load("pyopencl-wheel");
    const auto fix = diagnose(facts).findings.front().fix;
    const auto script = "conda() { echo \"$@\"; }\n" + fix;
    const auto result = test::Sandbox().run({"bash", "-c", script});
    EXPECT_EQ(result.output,
              "create -n opencl -c conda-forge pyopencl pocl ocl_icd_wrapper_apple\n");
    EXPECT_EQ(result.errors, "");
}

}  // namespace
}  // namespace anycl::doctor
