#include "doctor/gather.hpp"

#include <algorithm>
#include <stdexcept>

#include "discovery/installation.hpp"
#include "discovery/records.hpp"
#include "doctor/gather/parts.hpp"
#include "os/accounts.hpp"
#include "os/impersonation.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

discovery::Host host_of(const Target& target) {
    auto host = discovery::Host::current();
    host.set_environment(target.environment);
    host.program = target.started_as;
    if (!os::is_linux(host.system)) return host;
    auto& folders = host.library_search.program_folders;
    folders = text::split(target.environment.get("LD_LIBRARY_PATH"), ":;");
    for (auto& folder : folders) folder = os::absolute_path(folder);
    return host;
}

void add_names(PersonalNames& names, const os::Environment& environment, std::uint32_t user) {
    for (const auto& home : {environment.get("HOME"), os::home_folder(user)}) {
        if (!os::is_absolute(home)) continue;
        // The home is recorded without a trailing slash, and also with its symbolic links resolved.
        names.homes.push_back(os::join(os::parent(home), os::file_name(home)));
        names.homes.push_back(os::real_path(home));
    }
    names.users.push_back(os::user_name(user));
    for (const char* name : {"USER", "LOGNAME", "SUDO_USER", "USERNAME"})
        names.users.push_back(environment.get(name));
}

bool is_a_driver(const std::string& library, const std::vector<Driver>& drivers) {
    return std::ranges::any_of(drivers, [&library](const Driver& driver) {
        return !driver.alone.listing.empty() &&
               driver.candidate.fate != discovery::Fate::is_loader &&
               os::is_same_file(driver.candidate.library, library);
    });
}

Facts gather_here(const std::optional<Target>& target, const Request& request) {
    const auto host = target ? host_of(*target) : discovery::Host::current();
    Facts facts{ANYCL_VERSION, gather_system(host), gather_hardware(host)};
    facts.drivers = gather_drivers(host, facts.hardware, request.progress);
    facts.overlooked = gather_overlooked(host, facts.drivers);
    if (target) {
        request.progress("examining " + target->started_as);
        facts.program = gather_program(*target, host, facts, request.progress);
    } else {
        request.progress("trying the system's loader");
        facts.usual_loader = gather_usual_loader(host, facts.drivers);
    }
    if (auto& loader = facts.program ? facts.program->loader : facts.usual_loader)
        loader->is_driver = loader->is_driver || is_a_driver(loader->path, facts.drivers);
    revisit_hardware(facts.hardware, host, facts.drivers);
    facts.system.vendor_files = gather_vendor_files(facts.system, facts.drivers);
    if (request.thorough) gather_selftests(facts.drivers, host, request);
    return facts;
}

/// Gathers the facts in a child that impersonates the process, as only there do drivers behave as
/// they do in it. The process's variables and mounts also choose the code that the probes run, so
/// that code must have no privilege that the process lacks.
os::Outcome<Facts> gather_as_process(int process, const Target& target, const Request& request) {
    const auto work = [&] {
        if (discovery::find_own_file(discovery::helper_file).empty())
            throw std::runtime_error(
                "anycl's own files are not in the process's mounts, or the process may not read "
                "them");
        auto relayed = request;
        relayed.progress = [](const std::string& step) {
            os::write_error(discovery::encode({"progress", step}));
        };
        os::write_error(discovery::encode({"facts", serialize(gather_here(target, relayed))}));
    };
    const auto output = os::run_in_place_of(process, work, [&request](const std::string& so_far) {
        const auto records = discovery::decode(so_far);
        if (!records.empty() && records.back().front() == "progress")
            request.progress(records.back().back());
    });
    if (!output) return {.error = output.error};
    const auto records = discovery::decode(output.value);
    return deserialize(records.empty() ? "" : records.back().back());
}

Facts gather_for_process(int process, const Target& target, const Request& request) {
    const auto service = service_of(process);
    auto [facts, error] = gather_as_process(process, target, request);
    if (error.empty()) {
        facts.system.is_of_process = true;
        facts.system.service = service;
        facts.system.has_no_new_privs = os::has_no_new_privs(process);
    } else {
        facts = gather_here(std::nullopt, request);
        facts.unexamined = {process, error, service};
    }
    return facts;
}

}  // namespace

std::string read_line(const std::string& path) {
    return std::string(text::trim(os::read_file(path, 1 << 20).value));
}

Gathered gather(const Request& request) {
    const auto environment = os::current_environment();
    std::optional<Target> target;
    if (request.program) target = target_of_program(*request.program, environment);
    if (request.process) target = target_of_process(*request.process);

    Gathered result;
    add_names(result.names, environment, os::user_id());
    if (request.process && os::is_linux()) {
        const auto owner = os::status(text::concat("/proc/", *request.process));
        add_names(result.names, target->environment, owner ? owner->owner : 0);
        result.facts = gather_for_process(*request.process, *target, request);
        result.names.users.push_back(result.facts.system.user);
    } else {
        result.facts = gather_here(target, request);
    }
    return result;
}

}  // namespace anycl::doctor
