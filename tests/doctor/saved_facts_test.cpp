#include "doctor/saved_facts.hpp"

#include <gmock/gmock.h>

#include "doctor/report.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using testing::HasSubstr;

std::string fixture(const std::string& name) {
    return test::read(ANYCL_SOURCE_DIR "/tests/doctor/fixtures/" + name);
}

// The fixtures were written in format 1 and are never regenerated: every release must read them.
TEST(SavedFacts, AnH200WithoutAManifestIsFoundAndReported) {
    const auto report = diagnose(deserialize(fixture("h200.json")).value);
    ASSERT_EQ(report.devices.size(), 2);
    EXPECT_THAT(report.devices[0].listing.name, HasSubstr("NVIDIA H"));
    EXPECT_TRUE(report.devices[0].works);
    EXPECT_TRUE(report.ok());
    EXPECT_EQ(report.findings.at(0).id, Id::driver_unregistered);
    EXPECT_EQ(report.findings.at(0).severity, Severity::warning);
    EXPECT_EQ(report.findings.at(1).severity, Severity::note);
}

TEST(SavedFacts, NothingIsLostOnTheWayOrToAnEditor) {
    const auto once = serialize(deserialize(fixture("h200.json")).value);
    std::string wide = "\xFF\xFE";
    for (const char letter : text::replace_all(once, "\n", "\r\n")) wide += {letter, '\0'};
    for (const auto& saved : {once, "\xEF\xBB\xBF" + once, wide})
        EXPECT_EQ(serialize(deserialize(saved).value), once);
    EXPECT_THAT(once, HasSubstr("libnvidia-opencl.so.1"));
}

TEST(SavedFacts, TheSystemIsSavedAsTheBooleanOfFormat1) {
    const auto kind_in = [](std::string_view system) {
        const auto facts = deserialize(text::concat(
            R"({"anycl_facts": 1, "hardware": {}, "drivers": [], "system": )", system, '}'));
        EXPECT_EQ(facts.error, "");
        return facts.value.system.kind;
    };
    EXPECT_EQ(kind_in("{}"), os::System::gnu_linux);
    EXPECT_EQ(kind_in(R"({"is_windows": false})"), os::System::gnu_linux);
    EXPECT_EQ(kind_in(R"({"is_windows": true})"), os::System::windows);
    EXPECT_THAT(serialize({}), HasSubstr(R"("is_windows": false)"));
    EXPECT_THAT(serialize({.system = {.kind = os::System::windows}}),
                HasSubstr(R"("is_windows": true)"));
}

TEST(SavedFacts, OnlyWhatRelease01WouldMisreadHasFormat2) {
    EXPECT_THAT(serialize(deserialize(fixture("h200.json")).value),
                HasSubstr(R"("anycl_facts": 1)"));
    const auto mac = serialize({.system = {.kind = os::System::macos}});
    EXPECT_THAT(mac, HasSubstr(R"("anycl_facts": 2)"));
    EXPECT_EQ(deserialize(mac).value.system.kind, os::System::macos);
    EXPECT_THAT(serialize({.drivers = {{.candidate = {.listing = {{.is_direct = true}}}}}}),
                HasSubstr(R"("anycl_facts": 2)"));
}

TEST(SavedFacts, FieldsWithOtherNamesKeepTheirReleasedKeys) {
    const auto facts = deserialize(R"({"anycl_facts": 1, "system": {}, "hardware": {}, "drivers": [
        {"experiments": [{"variable": "A"}], "checkups": [{"kernel_shape": "gpu"}]}]})");
    ASSERT_TRUE(facts) << facts.error;
    const Driver& driver = facts.value.drivers.at(0);
    EXPECT_EQ(driver.workarounds.at(0).variable, "A");
    EXPECT_EQ(driver.selftests.at(0).kernel_variant, "gpu");
}

TEST(SavedFacts, EachDefectIsNamed) {
    const auto good = fixture("healthy.json");
    const std::pair<std::string, const char*> cases[] = {
        {"", "not JSON"},
        {good.substr(0, good.size() / 2), "cut short"},
        {"{}", "anycl_facts"},
        {R"({"anycl_facts": 1})", "no key system"},
        {R"({"anycl_facts": 3})", "install a newer anycl"},
        {R"({"anycl_facts": 2, "system": {}, "hardware": {}, "drivers": []})",
         "no key system.kind"},
        {R"({"anycl_facts": 2, "system": {"kind": "plan9"}, "hardware": {}, "drivers": []})",
         "facts.system.kind must be"},
        {std::string(100'000, '['), "deeper than 32"},
        {'[' + text::join(Strings(400'000, "{}"), ",") + ']', "more than 100000 values"},
        {text::replace_all(good, R"("fate": "kept")", R"("fate": 7)"),
         "facts.drivers[0].candidate.fate must be"}};
    for (const auto& [bytes, words] : cases)
        EXPECT_THAT(deserialize(bytes).error, HasSubstr(words));
}

TEST(SavedFacts, BracketsInAStringAreNoStructure) {
    Facts facts;
    facts.system.description = "\"" + std::string(100, '[') + '\\';
    EXPECT_EQ(deserialize(serialize(facts)).value.system.description, facts.system.description);
}

TEST(Masking, TakesWholeNamesOnly) {
    Facts facts;
    facts.system.description = "/srv/al/x /srv/alt al:always /home/bob/y";
    EXPECT_EQ(masked(facts, {{"/srv/al"}, {"al", "root"}}).system.description,
              "/home/USER/x /srv/alt USER:always /home/USER/y");
}

TEST(Masking, KeepsAMacAMac) {
    const Facts facts{.system = {.description = "/Users/macos/apple.icd:/Users/bob/y",
                                 .kind = os::System::macos}};
    const auto system = masked(facts, {{"/Users/macos"}, {"macos", "apple"}}).system;
    EXPECT_EQ(system.description, "/Users/USER/apple.icd:/Users/USER/y");
    EXPECT_EQ(system.kind, os::System::macos);
}

}  // namespace
}  // namespace anycl::doctor
