#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "mock/machine.hpp"
#include "text/quoting.hpp"

namespace anycl::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ExplainCommand : public testing::Test, protected Machine {};

TEST_F(ExplainCommand, GivesTheMeaningTheFindingsAndTheNextCommand) {
    const auto result = anycl({"explain", "-1001"});
    EXPECT_EQ(result.code, 0);
    EXPECT_THAT(result.output, AllOf(HasSubstr("CL_PLATFORM_NOT_FOUND_KHR (-1001): "),
                                     HasSubstr("likely findings: no-driver, "),
                                     HasSubstr("next: anycl doctor\n")));
    EXPECT_EQ(anycl({"doctor", "--explain", "-1001"}).output, result.output);
    EXPECT_EQ(anycl({"doctor", "--explain=-1001"}).output, result.output);
    EXPECT_EQ(anycl({"explain", "--", "-1001"}).output, result.output);
}

TEST_F(ExplainCommand, TakesUnquotedWordsThatLookLikeOptionsOrCommands) {
    for (std::vector<std::string> call :
         {std::vector<std::string>{"explain"}, {"doctor", "--explain"}}) {
        call.insert(call.end(), {"--json", "run", "--force", "clGetDeviceIDs", "gave", "-1"});
        const auto match = json::parse(anycl(call).output)["matches"][0];
        EXPECT_EQ(match["excerpt"], "run --force clGetDeviceIDs gave -1");
        EXPECT_EQ(match["code"]["name"], "CL_DEVICE_NOT_FOUND");
        EXPECT_EQ(match["next"], "anycl doctor");
    }
}

TEST_F(ExplainCommand, AnIdGivesItsSectionOfTheManual) {
    const auto answer = json::parse(anycl({"explain", "No-Driver", "--json"}).output);
    EXPECT_EQ(answer["id"], "no-driver");
    EXPECT_THAT(answer["explanation"].get<std::string>(), HasSubstr("No driver is registered"));
}

TEST_F(ExplainCommand, UnknownTextIsStatus1AndAUsageErrorStatus2) {
    const auto unknown = anycl({"explain", "KeyError: 'x'"});
    EXPECT_EQ(unknown.code, 1);
    EXPECT_EQ(unknown.output, "");
    EXPECT_THAT(unknown.errors, Not(HasSubstr("no-driver")));
    EXPECT_EQ(json::parse(anycl({"explain", "--json", "KeyError: 'x'"}).output)["known"], false);
    for (const char* empty : {"", " ", "-"}) EXPECT_EQ(anycl({"explain", empty}).code, 1) << empty;
    for (const char* option : {"--bogus", "--json"})
        EXPECT_EQ(anycl({"explain", option}).code, 2) << option;
}

TEST_F(ExplainCommand, ReadsStandardInputUpToALimit) {
    const auto listed = run({"sh", "-c", R"(clinfo | "$0" explain -)", command});
    EXPECT_EQ(listed.code, 0);
    EXPECT_THAT(listed.output, HasSubstr("found no OpenCL driver"));
    const auto endless = run({"sh", "-c", R"(yes -- -1001 | "$0" explain -)", command});
    EXPECT_EQ(endless.code, 2);
    EXPECT_THAT(endless.errors, HasSubstr("standard input is larger than the limit"));
}

TEST_F(ExplainCommand, EchoedTextIsEscaped) {
    const auto output = anycl({"explain", "\x1b\x07\xff\u009b No OpenCL devices found"}).output;
    EXPECT_THAT(output, HasSubstr("\\x07\\xff"));
    EXPECT_EQ(text::printable_lines(output), output);
}

TEST_F(ExplainCommand, LoadsNoDriver) {
    add("bad", MockDriver().fails("load", "abort"));
    environment.set("ANYCL_LOG", "1");
    const auto result = anycl({"explain", "-11"});
    EXPECT_EQ(result.code, 0);
    EXPECT_EQ(result.errors, "");
}

}  // namespace
}  // namespace anycl::test
