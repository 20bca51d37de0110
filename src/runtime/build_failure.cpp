#include "runtime/build_failure.hpp"

#include "api/errors.hpp"
#include "runtime/call.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

struct DeviceLog {
    std::string device;
    std::string log;
};

std::vector<DeviceLog> failed_logs(const Program& program, const std::vector<Device>& devices) {
    std::vector<DeviceLog> logs;
    for (const Device& device : devices) {
        const auto status =
            if_known([&] { return program.build_info<CL_PROGRAM_BUILD_STATUS>(device); });
        const auto log = if_known([&] { return program.build_info<CL_PROGRAM_BUILD_LOG>(device); });
        // Some drivers report success for a step before the one that failed.
        if (status == CL_BUILD_SUCCESS && devices.size() > 1) continue;
        logs.push_back({if_known([&] { return device.name(); }).value_or("?"), log.value_or("")});
    }
    return logs;
}

/// The one place that turns logs into a message.
std::string compose(cl_int code, std::string_view options, const std::vector<DeviceLog>& logs) {
    std::string message(api::explain_error(code));
    if (!options.empty()) message += text::concat("\noptions: ", options);
    for (const auto& [device, log] : logs) {
        const std::string lines = text::with_unix_line_ends(text::trim(log));
        message += text::concat("\non '", device, "':", lines.empty() ? " no log" : "\n", lines);
    }
    return message;
}

}  // namespace

Error build_failure(const char* call, cl_int code, const Program& program,
                    const std::vector<Device>& devices, std::string_view options) {
    const auto logs = failed_logs(program, devices);
    std::vector<std::string> texts;
    for (const DeviceLog& entry : logs) {
        if (!entry.log.empty()) texts.push_back(entry.log);
    }
    return {call, code, compose(code, options, logs), text::join(texts, "\n")};
}

}  // namespace anycl::runtime
