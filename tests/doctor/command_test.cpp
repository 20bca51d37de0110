#include "discovery/names.hpp"
#include "doctor/doctor_fixture.hpp"
#include "doctor/report.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using testing::HasSubstr;
using testing::Not;

using Command = DoctorFixture;

TEST_F(Command, AHealthyMachineGetsItsDeviceLinesAndNothingToRead) {
    const auto fixture = ANYCL_SOURCE_DIR "/tests/doctor/fixtures/healthy.json";
    const auto result = anycl({"doctor", "--from", fixture});
    EXPECT_EQ(result.code, 0);
    EXPECT_THAT(result.output,
                testing::MatchesRegex(
                    "✓ [^\n]* \\(PoCL 3.1, CPU\\)   built and ran a kernel in [0-9.]+ s\n"));
    EXPECT_THAT(anycl({"doctor", "--from", fixture, "--verbose"}).output,
                HasSubstr("platform-empty"));
}

TEST_F(Command, AFindingHasAHeadlineEvidenceAndAFix) {
    add("a");
    add("bad", MockDriver().fails("run", "abort"));
    const auto report = anycl({"doctor"}).output;
    EXPECT_THAT(report, HasSubstr("✗ bad (bad, GPU)   crashes (SIGABRT) while running a kernel\n"));
    EXPECT_THAT(
        report,
        HasSubstr(
            "\n✗ driver-crash: the driver bad.so crashes (SIGABRT) while running a kernel\n    /"));
    EXPECT_THAT(report, HasSubstr("\n    fix: mv "));
    EXPECT_THAT(report,
                testing::ContainsRegex("1 of [0-9]+ devices works. More: anycl doctor --explain "));
}

TEST_F(Command, ADriversTextIsEscaped) {
    add("evil", MockDriver()
                    .device("gpu", "\x1b[2J\xff```\n✓ fake")
                    .fails("build", "error")
                    .build_log("\x1b]0;x\a"));
    for (const char* form : {"--verbose", "--markdown", "--json"}) {
        const auto output = anycl({"doctor", form}).output;
        EXPECT_EQ(text::printable_lines(output), output) << form;
        EXPECT_THAT(output, Not(HasSubstr("\n✓ fake"))) << form;
    }
    EXPECT_THAT(anycl({"doctor", "--markdown"}).output, HasSubstr("\n``````text\n"));
}

TEST_F(Command, ColourAndProgressAppearOnATerminalOnly) {
    add("a");
    EXPECT_THAT(anycl({"doctor"}).output, Not(HasSubstr("\x1b")));
    const auto shown = run({"script", "-qec", ANYCL_COMMAND " doctor", "/dev/null"}).output;
    EXPECT_THAT(shown, HasSubstr("\x1b[32m✓"));
    EXPECT_THAT(shown, HasSubstr("testing a.so: "));
}

TEST_F(Command, SavedFactsReplayWithoutTheUsersNames) {
    environment.set("USER", "margaret").set("API_TOKEN", "hunter2");
    add("a");
    add_manifest("own",
                 MockDriver().fails("load", "crash").write(*this, "home/margaret-libs/own.so"));
    const auto file = path("my facts.json");
    const auto live = complaints({"--save", file});
    const auto saved = read(file);
    for (const auto& secret : {path("home"), std::string("margaret"), std::string("hunter2")}) {
        EXPECT_THAT(saved, Not(HasSubstr(secret)));
        EXPECT_THAT(anycl({"doctor", "--markdown"}).output, Not(HasSubstr(secret)));
    }
    environment.set("OCL_ICD_VENDORS", folder("elsewhere"));
    EXPECT_THAT(live, testing::ElementsAre(finding("error driver-crash")));
    EXPECT_THAT(
        complaints({"--from", file}),
        testing::ElementsAre(finding("error driver-crash", {"/home/USER/USER-libs/own.so"})));
}

TEST_F(Command, FactsComeFromStandardInputToo) {
    const auto* fixture = ANYCL_SOURCE_DIR "/tests/doctor/fixtures/healthy.json";
    EXPECT_THAT(run({"sh", "-c", R"(cat "$1" | "$0" doctor --from -)", command, fixture}).output,
                HasSubstr("PoCL 3.1"));
    const auto empty = anycl({"doctor", "--from", "-"});
    EXPECT_EQ(empty.code, 2);
    EXPECT_THAT(empty.errors, HasSubstr("standard input was not written by"));
}

TEST_F(Command, BadFilesAreUsageErrors) {
    EXPECT_THAT(anycl({"doctor", "--from", path("absent")}).errors, HasSubstr("does not exist"));
    EXPECT_EQ(anycl({"doctor", "--from", write("list.json", "[]")}).code, 2);
    EXPECT_EQ(anycl({"doctor", "--save", path("no/such/folder.json")}).code, 2);
    EXPECT_EQ(anycl({"doctor", "--bogus"}).code, 2);
}

TEST_F(Command, EveryFindingIsExplainedAndEverySectionIsAFinding) {
    const std::vector<std::string> ids{
#define ANYCL_FINDING(enumerator, name) name,
#include "doctor/findings.def"
#define ANYCL_FINDING(enumerator, name) name,
#include "layers/findings.def"
    };
    std::vector<std::string> sections;
    for (const auto& line : text::split(read(ANYCL_SOURCE_DIR "/docs/findings.md"), "\n")) {
        if (line.starts_with("## ")) sections.push_back(line.substr(3));
    }
    EXPECT_THAT(sections, testing::UnorderedElementsAreArray(ids));
    for (const auto& id : ids) EXPECT_GT(doctor::explain(id).size(), 80) << id;
    EXPECT_THAT(anycl({"explain", "buffer-overrun"}).output, HasSubstr("guard zone"));
    EXPECT_THAT(anycl({"doctor", "--explain", "driver-conflict"}).output,
                HasSubstr("two copies of LLVM"));
    const auto unknown = anycl({"doctor", "--explain", "nonsense"});
    EXPECT_EQ(unknown.code, 1);
    EXPECT_THAT(unknown.errors, HasSubstr("no-driver"));
}

}  // namespace
}  // namespace anycl::test
