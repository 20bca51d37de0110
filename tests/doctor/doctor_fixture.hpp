// The fixture that runs the real `anycl doctor` on mock or real drivers.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "mock/machine.hpp"

namespace anycl::test {

struct ReportedFinding {
    /// The severity and the id, such as "error driver-crash".
    std::string kind;
    /// The summary and the evidence.
    std::string text;
    std::string fix;
};

void PrintTo(const ReportedFinding& finding, std::ostream* stream);

/// Matches a finding of that kind whose text holds each of the parts.
testing::Matcher<ReportedFinding> finding(const std::string& kind,
                                          const std::vector<std::string>& parts = {});

class DoctorFixture : public testing::Test, protected Machine {
protected:
    /// Runs the doctor and returns its errors and warnings, except those about the hardware that
    /// the tests happen to run on.
    std::vector<ReportedFinding> complaints(std::vector<std::string> arguments = {});
    /// Returns the notes of the last run.
    const std::vector<ReportedFinding>& notes() const { return notes_; }
    /// Returns "NAME works" or "NAME fails" for each device of the last run.
    const std::vector<std::string>& devices() const { return devices_; }

    /// Expects exactly that finding, runs its fix in a shell, and expects no error or warning after
    /// it.
    void expect_fixed(const testing::Matcher<ReportedFinding>& expected,
                      const std::vector<std::string>& arguments = {});

private:
    std::vector<ReportedFinding> notes_;
    std::vector<std::string> devices_;
};

}  // namespace anycl::test
