// Runs the doctor on a driver that is no ICD.
#include <nlohmann/json.hpp>

#include "doctor/doctor_fixture.hpp"
#include "doctor/report.hpp"
#include "os/paths.hpp"

namespace anycl::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class DirectDriver : public DoctorFixture {
protected:
    std::string fix_of(const std::string& kind) const {
        const auto note = std::ranges::find(notes(), kind, &ReportedFinding::kind);
        return note == notes().end() ? "no such note" : note->fix;
    }
};

TEST_F(DirectDriver, IsTestedThoughSetAsideAndTheNoteChoosesIt) {
    add("gpu");
    add_manifest("direct", DIRECT_DRIVER "\r");
    const auto saved = path("facts.json");
    EXPECT_THAT(complaints({"--save", saved}), IsEmpty());
    EXPECT_THAT(devices(), ElementsAre("gpu works", "Direct device works"));
    EXPECT_THAT(notes(), Not(Contains(finding("note device-hidden", {"ANYCL_DEVICES"}))));
    EXPECT_EQ(fix_of("note driver-direct"), "anycl run --device 1 -- PROGRAM");
    EXPECT_THAT(fix_of("note device-set-aside"),
                testing::StartsWith("anycl run --device 1 -- PROGRAM "));
    EXPECT_THAT(anycl({"doctor", "--from", saved}).output,
                HasSubstr("CPU, direct driver, set aside)"));
    const auto listed =
        nlohmann::json::parse(anycl({"doctor", "--json", "--from", saved}).output)["devices"];
    for (const char* key : {"direct", "set_aside"}) {
        EXPECT_EQ(listed[0][key], false);
        EXPECT_EQ(listed[1][key], true);
    }
}

TEST_F(DirectDriver, GetsTheThoroughChecks) {
    add_manifest("direct", DIRECT_DRIVER);
    EXPECT_THAT(anycl({"doctor", "--thorough", "--checks", "transfers"}).output,
                HasSubstr("passed 1 of 1 check"));
}

TEST_F(DirectDriver, ItsFaultIsAnErrorThoughItIsSetAside) {
    add("gpu");
    add_manifest("direct", DIRECT_DRIVER);
    environment.set("DIRECT_FAULT", "build");
    EXPECT_THAT(complaints(), ElementsAre(finding("error compiler-broken")));
    EXPECT_THAT(notes(), Not(Contains(finding("note device-set-aside"))));
}

TEST_F(DirectDriver, UnderTheLoadersNameItIsFoundByTheFix) {
    environment.set("LD_LIBRARY_PATH", os::parent(copy(DIRECT_DRIVER, "board/libOpenCL.so.1")));
    expect_fixed(finding("error driver-unregistered", {"is a driver under the loader's name"}));
    EXPECT_THAT(devices(), ElementsAre("Direct device works"));
    EXPECT_EQ(fix_of("note driver-direct"), "");
}

TEST(AndroidsVendorFolder, NeedsNoManifestAndMayHoldALoader) {
    for (const bool is_direct : {false, true}) {
        const discovery::Listing listing{{.devices = {{.name = "Adreno"}}, .is_direct = is_direct}};
        doctor::Facts facts{.system = {.has_system_loader = true}};
        for (const char* name : {"libOpenCL_adreno.so", "libOpenCL.so"}) {
            facts.drivers.push_back({{discovery::Origin::unregistered, "", name,
                                      std::string("/vendor/lib64/") + name}});
        }
        facts.drivers[0].candidate.listing = listing;
        facts.drivers[0].devices = {{.probed = true}};
        facts.drivers[1].candidate.fate = discovery::Fate::is_loader;
        const auto findings = doctor::diagnose(facts).findings;
        ASSERT_EQ(findings.size(), 1);
        EXPECT_EQ(findings[0].severity, doctor::Severity::note);
        EXPECT_EQ(findings[0].fix, "anycl run -- PROGRAM");
    }
}

}  // namespace
}  // namespace anycl::test
