#include "doctor/doctor_fixture.hpp"

#include <nlohmann/json.hpp>

#include "text/strings.hpp"

namespace anycl::test {

void PrintTo(const ReportedFinding& finding, std::ostream* stream) {
    *stream << '\n' << finding.kind << ": " << finding.text << "\nfix: " << finding.fix;
}

testing::Matcher<ReportedFinding> finding(const std::string& kind,
                                          const std::vector<std::string>& parts) {
    std::vector<testing::Matcher<ReportedFinding>> all{
        testing::Field(&ReportedFinding::kind, kind)};
    for (const auto& part : parts)
        all.emplace_back(testing::Field(&ReportedFinding::text, testing::HasSubstr(part)));
    return testing::AllOfArray(all);
}

std::vector<ReportedFinding> DoctorFixture::complaints(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"doctor", "--json"});
    const auto result = anycl(arguments);
    EXPECT_EQ(result.errors, "");
    const auto report = nlohmann::json::parse(result.output);
    devices_.clear();
    notes_.clear();
    for (const auto& device : report["devices"]) {
        devices_.push_back(device["name"].get<std::string>() +
                           (device["works"] ? " works" : " fails"));
    }

    std::vector<ReportedFinding> seen;
    bool has_error = false;
    for (const auto& entry : report["findings"]) {
        const std::string id = entry["id"];
        const std::string severity = entry["severity"];
        const ReportedFinding one{
            severity + ' ' + id,
            entry["summary"].get<std::string>() + '\n' + text::join(entry["evidence"], "\n"),
            entry["fix"]};
        has_error = has_error || severity == "error";
        EXPECT_TRUE(severity == "note" || !one.fix.empty()) << id;
        if (text::has_word("gpu-uncovered kernel-module device-node-missing device-permission", id))
            continue;
        (severity == "note" ? notes_ : seen).push_back(one);
    }
    EXPECT_EQ(report["ok"], !has_error);
    EXPECT_EQ(result.code, has_error ? 1 : 0);
    return seen;
}

void DoctorFixture::expect_fixed(const testing::Matcher<ReportedFinding>& expected,
                                 const std::vector<std::string>& arguments) {
    const auto before = complaints(arguments);
    ASSERT_THAT(before, testing::ElementsAre(expected));
    const auto fixed = run({"bash", "-ec", text::concat("{ ", before[0].fix, "\n} >&2; env -0")});
    ASSERT_TRUE(fixed.succeeded()) << before[0].fix << '\n' << fixed.errors;
    environment = os::Environment(text::split(fixed.output, {"\0", 1}));
    EXPECT_THAT(complaints(arguments), testing::IsEmpty()) << "after: " << before[0].fix;
}

}  // namespace anycl::test
