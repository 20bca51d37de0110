// Queries the one property of `anycl info` that needs the device's compiler.
#include <algorithm>
#include <cstdio>

#include <anycl/program.hpp>

#include "cli/exit_status.hpp"
#include "cli/info_report.hpp"
#include "cli/terminal.hpp"
#include "dispatch/startup.hpp"
#include "os/process.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

constexpr cl_uint query_id = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
constexpr os::Seconds build_timeout{30};
/// The prefix of the child's answer, which is needed because drivers print on standard output too.
constexpr std::string_view mark = "anycl-answer: ";

Device device_at(std::size_t index) {
    for (const dispatch::Platform& platform : dispatch::startup().platforms) {
        for (const dispatch::Device& device : platform.devices) {
            if (device.index == index) return {device.id, Ownership::retain};
        }
    }
    throw UsageError(text::concat("there is no device ", index));
}

std::string answer_of(const Device& device) {
    try {
        const Program program(
            Context(device),
            "__kernel void twice(__global float* x) { x[get_global_id(0)] *= 2; }");
        return std::to_string(program.build().kernel("twice").work_group_info<query_id>(device));
    } catch (const Error& error) {
        const std::string_view message = error.what();
        return std::string(message.substr(0, message.find('\n')));
    }
}

std::string explain_missing_answer(const os::Completion& child) {
    switch (child.end) {
        case os::Completion::End::timed_out: return "the driver hung while building a kernel";
        case os::Completion::End::signalled:
            return text::concat("the driver crashed with ", os::signal_name(child.code),
                                " while building a kernel");
        default: return "the process that builds a kernel gave no answer";
    }
}

Property read_answer(const api::Query& query, const os::Completion& child) {
    for (const std::string& line : text::split(child.output, "\r\n")) {
        if (!line.starts_with(mark)) continue;
        const std::string answer = line.substr(mark.size());
        if (const auto number = text::parse<std::uint64_t>(answer)) return {&query, *number};
        return {&query, std::nullopt, answer};
    }
    return {&query, std::nullopt, explain_missing_answer(child)};
}

void insert_after_work_group_size(Properties& properties, Property property) {
    const auto anchor = std::ranges::find(properties, cl_uint{CL_DEVICE_MAX_WORK_GROUP_SIZE},
                                          [](const Property& each) { return each.query->id; });
    properties.insert(anchor == properties.end() ? anchor : anchor + 1, std::move(property));
}

}  // namespace

void add_kernel_property(InfoReport& report) {
    const api::Query& query = *api::find_query(api::Subject::work_group, query_id);
    std::vector<DeviceReport*> devices;
    std::vector<os::Command> commands;
    for (PlatformReport& platform : report.platforms) {
        for (DeviceReport& device : platform.devices) {
            const auto version =
                api::Version::parse(text_of(device.properties, "CL_DEVICE_VERSION"));
            if (!version || !query.is_offered_by(*version, "")) continue;
            devices.push_back(&device);
            commands.push_back(
                {{os::program_path(), "info", "--build-on", std::to_string(device.index)},
                 os::current_environment(),
                 build_timeout});
        }
    }
    const auto children = os::run_all(commands);
    for (std::size_t i = 0; i < devices.size(); ++i) {
        insert_after_work_group_size(devices[i]->properties, read_answer(query, children[i]));
    }
}

void print_kernel_property(std::size_t device_index) {
    print(text::concat('\n', mark, answer_of(device_at(device_index)), '\n'));
    // Some drivers crash at exit.
    std::fflush(stdout);
}

}  // namespace anycl::cli
