// The result of `anycl check`, and its text and JSON output.
#pragma once

#include <string>
#include <vector>

#include "compiler_log/report.hpp"

namespace anycl::cli {

struct DeviceCheck {
    enum class Result { accepts, rejects, crashes, hangs, unusable };

    /// The index that selects the device in --device.
    std::size_t index = 0;
    std::string name;
    std::string platform;
    Result result = Result::accepts;
    /// The failed call and its code, or how the driver ended.
    std::string reason;
    std::string log;
    /// The end of what the driver printed.
    std::string output;
};

struct CheckReport {
    std::string file;
    std::vector<DeviceCheck> devices;
    /// The parsed build logs, with one build for each of `devices`, in the same order.
    compiler_log::Report logs;
    /// One sentence for each driver that could not take part.
    std::vector<std::string> skipped;

    std::size_t accepted() const;
    bool passed() const { return !devices.empty() && accepted() == devices.size(); }
};

void print_as_text(const CheckReport& report);
void print_as_json(const CheckReport& report);

}  // namespace anycl::cli
