// Tests the properties that every report must have, on randomly generated machines.
#include <random>

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace anycl::doctor
