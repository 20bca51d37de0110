#include "cli/selftest.hpp"

#include <cstdio>
#include <cstdlib>

#include "cli/exit_status.hpp"
#include "cli/terminal.hpp"
#include "discovery/records.hpp"
#include "discovery/settings.hpp"
#include "dispatch/driver.hpp"
#include "doctor/facts.hpp"
#include "doctor/selftest_records.hpp"
#include "os/core_dumps.hpp"
#include "os/self.hpp"
#include "selftest/selftest.hpp"

namespace anycl::cli {
namespace {

namespace selftest_record = doctor::selftest_record;

/// Each record is flushed at once, as the next step may crash the process.
void send_record(const discovery::Record& record) {
    print(discovery::encode(record));
    std::fflush(stdout);
}

/// The driver is loaded alone, as it was for the test kernel.
Device start_device(const SelftestOptions& options) {
    std::size_t position = 0;
    const auto driver = dispatch::start_driver(options.driver);
    dispatch::serve(driver);
    for (const auto& platform : driver.platforms) {
        for (cl_device_id device : platform.devices) {
            if (position++ == options.device) return {device, Ownership::retain};
        }
    }
    throw std::runtime_error("the driver no longer lists the device");
}

doctor::CheckResult::Outcome outcome_of(const selftest::Result& result) {
    using Saved = doctor::CheckResult::Outcome;
    switch (result.outcome) {
        case selftest::Result::Outcome::passed: return Saved::passed;
        case selftest::Result::Outcome::wrong_result: return Saved::wrong_result;
        case selftest::Result::Outcome::not_run: return Saved::not_run;
        case selftest::Result::Outcome::error: break;
    }
    return Saved::error;
}

void describe_device(const Device& device, selftest::Session& session) {
    send_record({selftest_record::versions, device.info<CL_DEVICE_VERSION>(),
                 device.info<CL_DRIVER_VERSION>()});
    const auto [variant, group_operations] = session.kernels();
    send_record({selftest_record::kernels, variant, group_operations});
}

/// A failure may have corrupted the OpenCL context or the driver, so the later checks get a new
/// process.
void run_until_one_fails(const SelftestOptions& options, selftest::Session& session) {
    const selftest::Supervision supervision{
        selftest::Clock::now() + std::chrono::milliseconds(options.milliseconds),
        std::chrono::milliseconds(options.step_milliseconds),
        [](const std::string& step) { send_record({selftest_record::step, step}); }};
    for (const std::string& name : options.checks) {
        // Until its first record, the child has the longer timeout for starting up. A check may
        // hang before its first step, so an unnamed step ends that period.
        send_record({selftest_record::step, ""});
        const auto result = session.run(name, supervision);
        const doctor::CheckResult saved{name, outcome_of(result)};
        send_record({selftest_record::result, std::string(name_of(saved.outcome)), result.detail});
        if (saved.has_failed()) return;
    }
}

}  // namespace

int execute(const SelftestOptions& options) {
    if (!os::current_environment().has(discovery::variable::probing))
        throw UsageError("selftest is started by anycl itself. Try: anycl doctor --thorough");
    os::turn_off_core_dumps();
    const Device device = start_device(options);
    selftest::Session session(device);
    if (options.checks.empty()) {
        describe_device(device, session);
    } else {
        run_until_one_fails(options, session);
    }
    // The driver's exit handlers are skipped, as the probe with the test kernel has already tested
    // them.
    std::_Exit(exit_ok);
}

}  // namespace anycl::cli
