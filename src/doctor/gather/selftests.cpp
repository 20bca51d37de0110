// Runs the array engine's checks for --thorough in child processes, and records how each one ends.
#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "discovery/arrangement.hpp"
#include "discovery/names.hpp"
#include "discovery/prober.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/selftest_records.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Outcome = CheckResult::Outcome;
using End = os::Completion::End;

/// One step may build several kernels, each larger than the test kernel.
constexpr int probe_timeouts_for_a_step = 3;
/// A hang does not count against the time budget, so this bounds the wait for a device that is
/// stuck.
constexpr int most_hangs = 2;
constexpr std::size_t longest_detail = 2000;

std::int64_t milliseconds_in(os::Seconds duration) {
    return std::chrono::duration_cast<std::chrono::milliseconds>(duration).count();
}

/// Decodes the child's output into records of exactly three fields.
std::vector<discovery::Record> records_in(const std::string& output) {
    // The command writes in text mode, so on Windows each line also ends with a carriage return.
    auto records = discovery::decode(text::replace_all(output, "\r\n", "\n"));
    for (discovery::Record& fields : records) fields.resize(3);
    return records;
}

/// The results that a child process has reported so far.
struct ChildReport {
    ChildReport(const std::string& output, std::span<const std::string> names) {
        for (const auto& fields : records_in(output)) {
            if (fields[0] == selftest_record::step) step = fields[1];
            if (fields[0] != selftest_record::result || results.size() == names.size()) continue;
            const auto outcome = discovery::from_name<Outcome>(fields[1]).value_or(Outcome::error);
            CheckResult& result = results.emplace_back(CheckResult{
                names[results.size()], outcome, "", fields[2].substr(0, longest_detail)});
            if (result.has_failed()) result.step = step;
            step.clear();
        }
    }

    std::vector<CheckResult> results;
    /// The current step of the check that has no result yet.
    std::string step;
};

CheckResult result_of_crash_or_hang(const std::string& name, const std::string& step,
                                    const os::Completion& child, os::Seconds timeout) {
    switch (child.end) {
        case End::not_started:
            throw std::runtime_error("the checks cannot be run, as their process does not start: " +
                                     child.errors);
        case End::timed_out:
            return {name, Outcome::hung, step,
                    fmt::format("no progress in {:g} s", timeout.count())};
        case End::signalled: return {name, Outcome::crashed, step, os::signal_name(child.code)};
        case End::exited: break;
    }
    return {name, Outcome::crashed, step, text::concat("exit status ", child.code)};
}

class SelftestRunner {
public:
    SelftestRunner(const Driver& driver, std::size_t device, const discovery::Prober& prober,
                   const Request& request)
        : request_(request),
          device_name_(devices_of(driver.candidate.listing).at(device).name),
          command_(prober.command_for(Strings{})),
          report_{.device = static_cast<std::uint32_t>(device)} {
        command_.timeout *= probe_timeouts_for_a_step;
        command_.arguments = {request.thorough->command, "selftest", driver.candidate.library,
                              std::to_string(device)};
    }

    SelftestReport run() {
        const Strings& names = request_.thorough->checks;
        describe_device();
        while (report_.checks.size() < names.size()) {
            const auto rest = std::span(names).subspan(report_.checks.size());
            if (std::ranges::count(report_.checks, Outcome::hung, &CheckResult::outcome) <
                most_hangs) {
                run_until_one_fails(rest);
            } else {
                report_.checks.push_back(
                    {rest.front(), Outcome::not_run, "", "the device keeps hanging"});
            }
        }
        report_.milliseconds = static_cast<int>(milliseconds_in(spent_));
        return report_;
    }

private:
    os::Completion run_child(const os::Command& command) {
        const auto start = std::chrono::steady_clock::now();
        auto child = os::run(command);
        spent_ += std::chrono::steady_clock::now() - start;
        if (child.end == End::timed_out) spent_ = std::max(spent_ - command.timeout, os::Seconds{});
        return child;
    }

    /// This uses a child process of its own, since detecting the group operations runs a kernel
    /// that may crash.
    void describe_device() {
        request_.progress("checking " + device_name_);
        for (const auto& fields : records_in(run_child(command_).output)) {
            if (fields[0] == selftest_record::versions) {
                report_.device_version = fields[1];
                report_.driver_version = fields[2];
            } else if (fields[0] == selftest_record::kernels) {
                report_.kernel_variant = fields[1];
                report_.group_operations = fields[2];
            }
        }
    }

    /// Runs the checks in one child process, and records a result for at least one of them.
    void run_until_one_fails(std::span<const std::string> names) {
        auto command = command_;
        const auto left = std::max(request_.thorough->time - spent_, os::Seconds{});
        command.arguments.insert(
            command.arguments.end(),
            {"--milliseconds", std::to_string(milliseconds_in(left)), "--step-milliseconds",
             std::to_string(milliseconds_in(command.timeout))});
        command.arguments.insert(command.arguments.end(), names.begin(), names.end());
        // Only a new record restarts the timeout, and not what a driver prints.
        command.on_output = [&, seen = std::size_t{0}](const std::string& output) mutable {
            const auto count = records_in(output).size();
            if (std::exchange(seen, count) == count) return false;
            show(ChildReport(output, names));
            return true;
        };
        show(ChildReport("", names));
        const auto child = run_child(command);

        auto [results, step] = ChildReport(child.output, names);
        const bool has_stopped_itself =
            results.size() == names.size() || (!results.empty() && results.back().has_failed());
        if (!has_stopped_itself) {
            results.push_back(
                result_of_crash_or_hang(names[results.size()], step, child, command.timeout));
        }
        if (results.back().has_failed()) {
            const auto errors = text::trim(child.errors);
            results.back().output =
                errors.substr(errors.size() - std::min(errors.size(), longest_detail));
        }
        report_.checks.insert(report_.checks.end(), results.begin(), results.end());
    }

    void show(const ChildReport& child) const {
        const Strings& names = request_.thorough->checks;
        const auto done = report_.checks.size() + child.results.size();
        if (done == names.size()) return;
        request_.progress(fmt::format("check {} of {}, {}, on {}: {}", done + 1, names.size(),
                                      names[done], device_name_, child.step));
    }

    const Request& request_;
    std::string device_name_;
    os::Command command_;
    SelftestReport report_;
    os::Seconds spent_{};
};

}  // namespace

void gather_selftests(std::vector<Driver>& drivers, const discovery::Host& host,
                      const Request& request) {
    const discovery::Prober prober(host);
    const auto arrangement =
        discovery::arrange(candidates_of(drivers), discovery::Settings(host.environment));
    auto platforms = arrangement.platforms;
    platforms.insert(platforms.end(), arrangement.set_aside.begin(), arrangement.set_aside.end());
    // Devices are checked one at a time, as their compilers would compete for the host's cores.
    for (const auto& platform : platforms) {
        Driver& driver = drivers[platform.candidate];
        for (const auto& entry : platform.devices) {
            const auto device = driver.position_of(platform.position, entry.position);
            if (device < driver.devices.size() && driver.devices[device].probed &&
                !driver.devices[device].fault)
                driver.selftests.push_back(SelftestRunner(driver, device, prober, request).run());
        }
    }
}

}  // namespace anycl::doctor
