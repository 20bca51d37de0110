#include "probe/probe.hpp"

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "discovery/installation.hpp"
#include "dispatch/driver.hpp"
#include "os/files.hpp"
#include "os/helper.hpp"
#include "os/library.hpp"
#include "os/limits.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "probe/other_loader.hpp"
#include "probe/reporter.hpp"
#include "probe/test_kernel.hpp"
#include "text/strings.hpp"

namespace anycl::probe {
namespace {

using discovery::Stage;
namespace record = discovery::record;

constexpr std::size_t largest_source = 64 << 20;

struct Job {
    std::vector<std::string> libraries;
    std::vector<std::string> preloads;
    /// The indices of the devices to test in turn, until one fails.
    std::vector<std::size_t> devices;
    /// If the source is not empty, it is built in place of the test kernel, and not run.
    std::string source;
    std::string options;
    bool through_exit = false;
    bool watches_files = false;
    bool lifts_limits = false;
    bool is_loader = false;
};

struct Target {
    std::shared_ptr<const dispatch::Driver> driver;
    cl_platform_id platform;
    cl_device_id device;
};

/// Parses the arguments. The job has no libraries if its source cannot be read.
Job parse(std::span<const std::string> arguments) {
    Job job;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view argument = arguments[i];
        const bool has_value = i + 1 < arguments.size();
        if (argument == "--through-exit") {
            job.through_exit = true;
        } else if (argument == "--loader") {
            job.is_loader = true;
        } else if (argument == "--device" && has_value) {
            job.devices.push_back(text::parse<std::size_t>(arguments[++i]).value_or(SIZE_MAX));
        } else if (argument == "--watch-files") {
            job.watches_files = true;
        } else if (argument == "--lift-limits") {
            job.lifts_limits = true;
        } else if (argument == "--preload" && has_value) {
            job.preloads.push_back(arguments[++i]);
        } else if (argument == "--options" && has_value) {
            job.options = arguments[++i];
        } else if (argument == "--source" && has_value) {
            job.source += arguments[++i];
        } else if (argument == "--source-file" && has_value) {
            job.source = os::read_file(arguments[++i], largest_source).value;
            if (job.source.empty()) return {};
        } else {
            job.libraries.emplace_back(argument);
        }
    }
    return job;
}

/// Starts the drivers and returns their devices, or no device after a fault.
std::vector<Target> start_drivers(const std::vector<std::string>& libraries) {
    std::vector<Target> targets;
    for (const auto& library : libraries) {
        const auto driver = std::make_shared<const dispatch::Driver>(
            dispatch::start_driver(library, [](Stage stage) { report(stage); }));
        if (driver->fault) {
            if (driver->fault->kind == discovery::Fault::Kind::load_failed)
                os::die_of_caught_crash();
            report(to_record(*driver->fault));
            return {};
        }
        for (const auto& fields : to_records(driver->listing)) report(fields);
        for (const auto& error : driver->listing_errors) report({record::listing_error, error});
        for (const auto& platform : driver->platforms) {
            for (cl_device_id device : platform.devices)
                targets.push_back({driver, platform.id, device});
        }
    }
    return targets;
}

/// Names the other libraries in the process, which may decide whether a driver's compiler works.
std::string other_libraries_of(const Job& job) {
    const auto drivers = job.libraries.size() > 1 ? text::join(job.libraries, "\n") : "";
    return drivers + text::join(job.preloads, "\n");
}

bool test(const std::vector<Target>& targets, std::size_t index, const Job& job) {
    if (index >= targets.size()) {
        report(discovery::to_record({discovery::Fault::Kind::call_failed, Stage::list,
                                     "clGetDeviceIDs", CL_DEVICE_NOT_FOUND}));
        return false;
    }
    const auto& [driver, platform, device] = targets[index];
    dispatch::serve(*driver);
    if (!job.source.empty()) {
        build_on_device(platform, device, job.source, job.options);
        return true;
    }
    const auto start = std::chrono::steady_clock::now();
    const bool has_passed = test_device(platform, device, other_libraries_of(job));
    const auto taken = std::chrono::steady_clock::now() - start;
    report({record::milliseconds, std::to_string(taken / std::chrono::milliseconds(1))});
    return has_passed;
}

void report_failed_file(const char* path, int error) {
    // A driver may ask for a file again and again.
    constexpr int most_reports = 4096;
    static constinit std::atomic<std::int64_t> reports{0};
    if (++reports <= most_reports) report({record::failed_file, path, std::strerror(error)});
}

void try_drivers(const Job& job) {
    // As in a real program, a loader is present for drivers that link to one or call it. anycl's
    // offers no platform inside a probe, whereas the system's would start all the other drivers.
    if (const auto loader = discovery::find_own_file(discovery::loader_file); !loader.empty()) {
        os::Library::open(loader, os::Library::Scope::global);
    }
    // A library that cannot load without the program itself is left out.
    for (const auto& path : job.preloads) os::Library::open(path, os::Library::Scope::global);
    const auto own_modules = os::loaded_modules().size();
    const auto handlers = os::signal_handlers();
    os::watch_variables([](const char* name) { report({record::variable, name}); });
    if (job.watches_files) os::watch_files(report_failed_file);

    const auto targets = start_drivers(job.libraries);
    for (const auto device : job.devices) {
        if (!test(targets, device, job)) break;
    }

    const auto modules = os::loaded_modules();
    for (std::size_t i = own_modules; i < modules.size(); ++i)
        report({record::module, modules[i].path});
    for (const auto& [name, handler] : os::signal_handlers()) {
        if (handlers.at(name) != handler) report({record::signal, name});
    }
}

}  // namespace

int run_command_line(std::span<const std::string> arguments) {
    const auto job = parse(arguments);
    if (job.libraries.empty() || !os::is_absolute(job.libraries.front())) {
        os::write_error("anycl-probe is started by anycl itself. Try: anycl doctor\n");
        return 2;
    }
    os::become_helper();
    if (job.lifts_limits) os::lift_limits();
    if (job.is_loader) {
        list_through_loader(job.libraries.front(), job.preloads);
    } else {
        try_drivers(job);
    }
    report({record::done});
    if (!job.through_exit) std::_Exit(0);
    report(Stage::exit);
    return 0;
}

}  // namespace anycl::probe
