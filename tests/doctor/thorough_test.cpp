#include <nlohmann/json.hpp>

#include "doctor/doctor_fixture.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using testing::AllOf;
using testing::AnyOf;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class Thorough : public DoctorFixture {
protected:
    /// Returns the first device's results, as "sort passed" or "sort not-run: the time ran out".
    std::vector<std::string> outcomes(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"doctor", "--json"});
        const auto report = nlohmann::json::parse(anycl(arguments).output);
        std::vector<std::string> lines;
        for (const auto& check : report.at("devices").at(0).at("thorough").at("checks")) {
            const std::string detail = check.at("detail");
            lines.push_back(text::concat(check.at("name").get<std::string>(), ' ',
                                         check.at("outcome").get<std::string>(),
                                         detail.empty() ? "" : ": ", detail));
        }
        return lines;
    }

    const std::string facts = path("facts.json");
};

TEST_F(Thorough, ACorrectDriverPasses) {
    add_manifest("pocl", "libpocl.so.2");
    // Under a sanitizer, PoCL compiles slowly.
    EXPECT_THAT(complaints({"--thorough", "--save", facts,
                            sanitized ? "--checks=comparisons" : "--seconds=150"}),
                IsEmpty());
    EXPECT_THAT(devices(), ElementsAre(EndsWith("works")));
    const auto results = outcomes({"--from", facts});
    EXPECT_THAT(results, testing::Contains("comparisons passed"));
    EXPECT_THAT(results, Each(AnyOf(EndsWith(" passed"), EndsWith("the time ran out"),
                                    EndsWith("too slow for long arrays"))));
    EXPECT_THAT(anycl({"doctor", "--from", facts}).output,
                ContainsRegex("✓ [^\n]*   passed [0-9]+ of [^\n]*\n"
                              "    anycl    " ANYCL_VERSION "\n"
                              "    driver   /[^\n]*libpocl[^\n]*, version [0-9][^\n]*\n"
                              "    device   OpenCL [^\n]*\n"
                              "    kernels  cpu variant, no group operations\n"
                              "    passed   [a-z]"));
}

TEST_F(Thorough, AWrongValueIsLocatedAndTheLaterChecksStillRun) {
    add_manifest("pocl", "libpocl.so.2");
    // PoCL's headers give each built-in the prefix _cl_. The test kernel does not call this one.
    environment.set("POCL_EXTRA_BUILD_FLAGS", "-D_cl_tanh=_cl_sinh")
        .set("ANYCL_KERNEL_SHAPE", "gpu");
    const auto wrong =
        finding("error array-check-failed", {"maths, at `tanh`: element 0: got ", ", wanted "});
    EXPECT_THAT(complaints({"--thorough", "--checks", "maths,denormals", "--seconds", "150",
                            "--save", facts}),
                ElementsAre(wrong));
    EXPECT_THAT(devices(), ElementsAre(EndsWith("fails")));

    EXPECT_THAT(complaints({"--from", facts}), ElementsAre(wrong));
    EXPECT_THAT(outcomes({"--from", facts}),
                ElementsAre(HasSubstr("maths wrong-result"), "denormals passed"));
    EXPECT_THAT(anycl({"doctor", "--from", facts, "--markdown"}).output,
                AllOf(ContainsRegex("✗ [^\n]*   failed 1 of 2 checks\n"),
                      ContainsRegex("kernels  gpu variant, [a-z-]+ group operations\n"),
                      HasSubstr("    passed   denormals\n    failed   maths\n")));
}

TEST_F(Thorough, WhatDoesNotFitTheTimeIsNotRun) {
    add_manifest("pocl", "libpocl.so.2");
    EXPECT_THAT(complaints({"--thorough", "--seconds", "1", "--save", facts}), IsEmpty());
    EXPECT_EQ(outcomes({"--from", facts}).back(), "long-sort not-run: the time ran out");
}

TEST_F(Thorough, WhatADeviceLacksIsNotRun) {
    add("small", MockDriver().embedded_profile());
    const auto result = anycl({"doctor", "--thorough", "--checks", "sort,maths"});
    EXPECT_THAT(result.output,
                AllOf(ContainsRegex("passed 0 of 2 checks in [0-9]+ s; 2 not run\n"),
                      HasSubstr("not run  sort, maths: the device lacks 64-bit integers")));
}

TEST_F(Thorough, ACrashFailsTheDeviceAndTheLaterChecksStillRun) {
    add("a", MockDriver().embedded_profile());
    add("bad", MockDriver().fails("profile", "crash"));
    expect_fixed(finding("error array-check-failed", {"bad (device 1)", "sort: crashed (SIGSEGV)",
                                                      "maths: crashed (SIGSEGV)", "last words"}),
                 {"--thorough", "--checks", "sort,maths"});
    EXPECT_THAT(devices(), ElementsAre("a works"));
}

TEST_F(Thorough, ADriverThatEndsTheProcessOrGivesAnErrorDoesNotPass) {
    add("bad", MockDriver().fails("profile", "exit"));
    EXPECT_THAT(outcomes({"--thorough", "--checks", "sort"}),
                ElementsAre("sort crashed: exit status 0"));
    add("bad", MockDriver().fails("profile", "error"));
    EXPECT_THAT(outcomes({"--thorough", "--checks", "sort"}),
                ElementsAre(AllOf(HasSubstr("sort error: "), HasSubstr("CL_OUT_OF_RESOURCES"))));
}

TEST_F(Thorough, AHangIsNamedAndASecondEndsTheChecks) {
    add("bad", MockDriver().fails("profile", "hang"));
    environment.set("ANYCL_PROBE_TIMEOUT", "2");
    EXPECT_THAT(outcomes({"--thorough", "--checks", "sort,maths,views"}),
                ElementsAre("sort hung: no progress in 6 s", "maths hung: no progress in 6 s",
                            "views not-run: the device keeps hanging"));
}

TEST_F(Thorough, EachShownDeviceThatRanTheTestKernelIsChecked) {
    add("three", MockDriver()
                     .embedded_profile()
                     .device("gpu", "fine")
                     .device("gpu", "broken")
                     .device("gpu", "\x1b[2Jshaky")
                     .fails("build", "error", "broken")
                     .fails("profile", "abort", "\x1b[2Jshaky"));
    const auto report = anycl({"doctor", "--thorough", "--checks", "sort"}).output;
    EXPECT_THAT(report, AllOf(ContainsRegex("✓ fine [^\n]*passed 0 of 1 check"),
                              ContainsRegex("✗ broken [^\n]*building a kernel[^\n]*\n✗"),
                              ContainsRegex("shaky [^\n]*failed 1 of 1 check")));
    EXPECT_EQ(text::printable_lines(report), report);

    environment.set("ANYCL_DEVICES", "fine");
    EXPECT_THAT(complaints({"--thorough", "--checks", "sort", "--save", facts}), IsEmpty());
    EXPECT_THAT(read(facts), testing::Not(HasSubstr("SIGABRT")));
}

TEST_F(Thorough, ProgressAppearsOnATerminal) {
    add("a", MockDriver().embedded_profile());
    EXPECT_THAT(run({"script", "-qec", ANYCL_COMMAND " doctor --thorough", "/dev/null"}).output,
                ContainsRegex("check 1 of [0-9]+, arithmetic, on a"));
}

TEST_F(Thorough, UsageErrorsAreRefused) {
    const std::pair<std::vector<std::string>, const char*> calls[] = {
        {{"doctor", "--thorough", "--checks", "sort,sorcery"},
         "no check 'sorcery'; the checks are arithmetic"},
        {{"doctor", "--thorough", "--checks", ","}, "no check ','"},
        {{"doctor", "--thorough", "--seconds", "0"}, "--seconds"},
        {{"doctor", "--thorough", "--from", facts}, "excludes"},
        {{"doctor", "--checks", "sort"}, "requires --thorough"},
        {{"selftest"}, "anycl doctor --thorough"}};
    for (const auto& [arguments, words] : calls) {
        const auto result = anycl(arguments);
        EXPECT_EQ(result.code, 2) << words;
        EXPECT_THAT(result.errors, HasSubstr(words));
    }
}

}  // namespace
}  // namespace anycl::test
