// Tests the properties that every report must have, on randomly generated machines.
#include <random>

#include <gmock/gmock.h>

#include "discovery/sources.hpp"
#include "doctor/report.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Fault;
using discovery::Stage;

class RandomMachines {
public:
    Facts next() {
        Facts facts{.system = {.distributions = {pick<std::string>({"debian", "fedora", "void"})},
                               .container = pick<std::string>(
                                   {"", "", "docker", "podman", "lxc", "flatpak", "snap"}),
                               .app = "odd\napp",
                               .user = "sam"}};
        if (pick({true, false}))
            facts.system.limits = {{os::Limit::Resource::address_space, 1 << 28}};
        if (pick({true, false})) add_gpu(facts.hardware);
        for (int count = pick({0, 1, 1, 2, 3}); count > 0; --count)
            facts.drivers.push_back(driver(count));
        return facts;
    }

    Facts next_mac() {
        Facts facts{.system = {.kind = os::System::macos,
                               .is_apple_silicon = pick({true, false}),
                               .sdk = pick<std::string>({"", "/SDK"})}};
        auto& system = facts.system;
        system.is_translated = system.is_apple_silicon && pick({true, false});
        for (const char* name :
             {"CONDA_PREFIX", "DYLD_LIBRARY_PATH", "OCL_ICD_VENDORS", "ANYCL_DEVICES"}) {
            if (pick({true, false, false}))
                system.variables[name] = pick<std::string>({"/opt/1", "cpu"});
        }
        if (pick({true, false})) system.limits = {{os::Limit::Resource::open_files, 16}};
        for (int count = pick({0, 1, 1, 2, 3}); count > 0; --count)
            facts.drivers.push_back(mac_driver(count));
        if (pick({true, false})) facts.program = mac_program();
        return facts;
    }

private:
    template <typename Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[random_() % values.size()];
    }

    void add_gpu(Hardware& hardware) {
        const std::string node = "/dev/dri/renderD128";
        hardware.pci = {{"0000:01:00.0", pick({0x1002U, 0x10deU, 0x8086U}),
                         pick({0x67dfU, 0x64a0U}), 0x0300,
                         pick<std::string>({"", "amdgpu", "nouveau"}), node}};
        hardware.nodes = {{node, "root", pick<std::string>({"render", "ssl-cert", "root"}),
                           pick({0660U, 0600U}),
                           pick<std::string>({"", "Permission denied", "Input/output error"})}};
    }

    Driver driver(int number) {
        const auto name = pick<std::string>({"libpocl.so.2", "libamdocl64.so", "lib\nodd.so"});
        const discovery::Listing listing{
            {.devices = {
                 {.name = text::concat("odd\ndevice ", number),
                  .type = pick({discovery::DeviceType::cpu, discovery::DeviceType::gpu})}}}};
        Driver driver{{.source = text::concat("/etc/OpenCL/vendors/", number, ".icd"),
                       .name = name,
                       .library = text::concat("/opt/", number, '/', name)},
                      {.probed = true}};
        const auto stage =
            pick({Stage::load, Stage::list, Stage::context, Stage::build, Stage::exit});
        if (stage == Stage::load) {
            driver.candidate.fate = discovery::Fate::crashed;
            driver.alone.fault = Fault{};
        } else if (stage != Stage::list) {
            driver.candidate.listing = driver.alone.listing = listing;
            auto& verdict = driver.devices.emplace_back(discovery::Verdict{.probed = true});
            const auto kind = pick({Fault::Kind::crashed, Fault::Kind::call_failed,
                                    Fault::Kind::hung, Fault::Kind::wrong_result});
            if (stage != Stage::exit) verdict.fault = Fault{kind, stage};
        }
        return driver;
    }

    std::vector<LinkProblem> mac_links() {
        using enum LinkProblem::Kind;
        if (pick({true, false})) return {};
        return {{pick({missing_library, foreign_library, damaged_library, missing_symbol}),
                 {"user", pick<std::string>({"@rpath/libOpenCL.1.dylib", "@rpath/libLLVM.dylib"})},
                 pick<std::string>({"", "/opt/1/lib.dylib"}),
                 "is odd",
                 pick<std::string>({"", "clFinish", "other"}),
                 "",
                 pick<std::string>({"", "/opt/1/copy.dylib"})}};
    }

    /// Driver 1 is Apple's.
    Driver mac_driver(int number) {
        using enum discovery::Fate;
        using discovery::Origin;
        Driver mac = driver(number);
        auto& candidate = mac.candidate;
        candidate.origin = pick({Origin::homebrew, Origin::conda, Origin::last_resort});
        candidate.name = pick<std::string>({"libpocl.2.dylib", "lib\nodd.dylib"});
        candidate.library = text::concat("/opt/", number, '/', candidate.name);
        candidate.source = candidate.is_registered() ? text::concat("/opt/", number, "/a.icd") : "";
        for (auto& verdict : mac.devices) {
            verdict.output =
                pick<std::string>({"", "linker command failed", "opencl-c.h", "unknown target CPU",
                                   "library 'System' not found"});
        }
        if (number == 1) {
            candidate.origin = Origin::framework;
            candidate.source = "macOS";
            candidate.name = candidate.library = discovery::apple_framework;
            for (auto& platform : candidate.listing) platform.is_direct = true;
        } else if (mac.alone.fault) {
            candidate.fate = pick({bad_manifest, missing_library, invalid_library, foreign_library,
                                   is_loader, duplicate, load_failed, crashed, hung, conflict});
            mac.links = mac_links();
        } else if (pick({true, false})) {
            candidate.repairs = {"has Windows line ends"};
        }
        return mac;
    }

    Program mac_program() {
        const auto path = pick<std::string>({"/opt/1/python3", "/odd\napp"});
        Program program{.path = path,
                        .user = pick<std::string>({path, "/opt/1/pyopencl/_cl.bundle"}),
                        .loader_names = {"@rpath/libOpenCL.1.dylib"},
                        .links = mac_links(),
                        .foreign_machine = pick<std::string>({"", "", "x86-64", "aarch64"}),
                        .is_translated = pick({true, false})};
        if (pick({true, false}))
            program.protection = {pick<std::string>({path, "/bin/sh"}), "is odd",
                                  pick<std::string>({"", "s"})};
        if (pick({true, true, false})) {
            program.loader = {.path = std::string(pick<std::string_view>(
                                  {discovery::apple_framework, "/opt/1/libOpenCL.1.dylib"}))};
            program.loader->verdict.probed = !program.uses_framework();
        }
        return program;
    }

    std::mt19937 random_{13};
};

TEST(AnyReport, HasNoFalseAllClearAndNoHarmfulFix) {
    using testing::HasSubstr;
    using testing::Not;
    RandomMachines machines;
    for (int round = 0; round < 2000; ++round) {
        const auto facts = machines.next();
        const auto report = diagnose(facts);
        const auto working = std::ranges::count(report.devices, true, &DeviceResult::works);
        EXPECT_TRUE(!report.ok() || (working > 0 && working == std::ssize(report.devices)))
            << round;
        for (const Finding& finding : report.findings) {
            SCOPED_TRACE(text::concat("round ", round, ": ", finding.summary));
            EXPECT_TRUE(finding.severity == Severity::note || !finding.fix.empty());
            EXPECT_THAT(finding.fix, Not(HasSubstr("\n")));
            EXPECT_THAT(finding.fix, Not(HasSubstr("-aG ssl-cert")));
            const bool is_spared = text::contains(finding.fix, ".disabled") ||
                                   text::contains(finding.fix, "ANYCL_DEVICES");
            EXPECT_FALSE(is_spared && working == 0) << finding.fix;
            EXPECT_FALSE(facts.system.container == "flatpak" && text::contains(finding.fix, "sudo"))
                << finding.fix;
        }
    }
}

TEST(AnyReportOfAMac, HasNoFalseAllClearAndNoAdviceForAnotherSystem) {
    const auto foreign = text::split(
        "apt|dnf|pacman|ldconfig|LD_PRELOAD| LD_|/dev/|ELF|.so|dmesg|modprobe|systemctl|service|"
        "/etc/security|ocl-icd|Linux|~/.profile|#|.dll|registry|winget|& rem",
        "|");
    RandomMachines machines;
    for (int round = 0; round < 2000; ++round) {
        const auto report = diagnose(machines.next_mac());
        const auto working = std::ranges::count(report.devices, true, &DeviceResult::works);
        EXPECT_TRUE(!report.ok() || (working > 0 && working == std::ssize(report.devices)))
            << round;
        for (const Finding& finding : report.findings) {
            const auto all = text::concat(finding.summary, " | ",
                                          text::join(finding.evidence, "; "), " | ", finding.fix);
            ASSERT_TRUE(finding.severity == Severity::note || !finding.fix.empty()) << all;
            ASSERT_FALSE(text::contains(finding.fix, "\n")) << all;
            for (const auto& word : foreign)
                ASSERT_FALSE(text::contains(all, word)) << word << " in " << all;
        }
    }
}

}  // namespace
}  // namespace anycl::doctor
