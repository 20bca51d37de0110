#include <algorithm>
#include <span>

#include "discovery/installation.hpp"
#include "discovery/locator.hpp"
#include "discovery/screening.hpp"
#include "discovery/search.hpp"
#include "doctor/gather/links.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/gather/probe_runner.hpp"
#include "doctor/gather/provenance.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Candidate;
using discovery::Fate;

std::string why_untested(const discovery::Verdict& verdict) {
    auto reason =
        "the drivers cannot be tested, as the probe helper does not start: " + verdict.output;
    for (const os::Limit& limit : os::tight_limits())
        reason += text::concat("; the limit on ", name_of(limit.resource), " is ", limit.soft);
    return reason;
}

/// Probes the candidates as the loader would, but past the cache, and keeps each driver's own
/// verdict.
std::vector<Driver> screen_afresh(const discovery::Host& host, const discovery::Prober& prober,
                                  const Progress& progress) {
    std::map<std::string, discovery::Verdict> alone;
    auto candidates = discovery::find_candidates(host);
    prober.forget();
    discovery::screen(candidates, [&](const std::vector<discovery::ProbeRequest>& requests) {
        if (!requests.empty())
            progress(requests[0].libraries.size() > 1 ? "loading the drivers together"
                                                      : "loading each driver");
        auto verdicts = prober.probe(requests);
        for (std::size_t i = 0; i < requests.size(); ++i) {
            if (!verdicts[i].probed) throw std::runtime_error(why_untested(verdicts[i]));
            if (requests[i].libraries.size() == 1)
                alone.emplace(requests[i].libraries[0], verdicts[i]);
        }
        return verdicts;
    });
    std::vector<Driver> drivers;
    for (Candidate& candidate : candidates) {
        auto verdict =
            candidate.fate == Fate::duplicate ? discovery::Verdict{} : alone[candidate.library];
        drivers.push_back({std::move(candidate), std::move(verdict)});
    }
    return drivers;
}

void take_result(Driver& driver, const Probe& probe, ProbeResult result,
                 const discovery::Host& host) {
    auto& [verdict, linker] = result;
    if (!driver.broken_device() && (verdict.fault || !probe.request.device)) {
        driver.links =
            run_time_problems(driver.candidate.library, linker.failed_opens, linker.loaded);
        trace_provenance(driver, linker.loaded, host);
    }
    if (probe.request.device) {
        verdict.listing.clear();
        driver.devices.push_back(std::move(verdict));
    } else {
        driver.is_flaky = verdict.has_passed() && !devices_of(verdict.listing).empty();
        driver.alone.exit_fault = verdict.exit_fault;
        driver.alone.failed_files = std::move(verdict.failed_files);
    }
}

/// Runs the test kernel on each device of a kept driver, alone and then with the other drivers
/// loaded. A driver without devices is only run through to its exit. A driver that has hung is not
/// probed again.
void test_each_device(std::vector<Driver>& drivers, const discovery::Host& host,
                      const discovery::Prober& prober, const Progress& progress) {
    std::vector<Probe> probes;
    std::vector<Driver*> owners;
    for (Driver& driver : drivers) {
        if (!driver.alone.probed || driver.candidate.fate == Fate::hung) continue;
        const auto count = devices_of(driver.candidate.listing).size();
        const discovery::ProbeRequest request{.libraries = {driver.candidate.library},
                                              .through_exit = true};
        if (count == 0) probes.push_back({request});
        for (std::size_t i = 0; driver.candidate.is_kept() && i < count; ++i) {
            probes.emplace_back(Probe{request}).request.device = i;
        }
        owners.resize(probes.size(), &driver);
    }
    for (Probe& probe : joint_probes(drivers)) probes.push_back(std::move(probe));

    auto results = run_probes(prober, probes, progress);
    for (std::size_t i = 0; i < owners.size(); ++i) {
        // A GPU that is in exclusive mode or out of memory may have been held by a joint probe.
        const auto& fault = results[i].verdict.fault;
        if (probes.size() > owners.size() && fault &&
            fault->kind == discovery::Fault::Kind::call_failed)
            results[i] = run_probes(prober, {probes[i]}, progress).front();
        take_result(*owners[i], probes[i], std::move(results[i]), host);
    }
    const auto has_failed = [](const ProbeResult& result) {
        return result.verdict.fault || result.verdict.exit_fault;
    };
    if (std::ranges::any_of(std::span(results).subspan(owners.size()), has_failed))
        find_conflicts(drivers, prober, progress);
}

bool has_linker_trouble(const Driver& driver) {
    const auto lacks_a_symbol = [](const discovery::Verdict& verdict) {
        return text::contains(verdict.output, "symbol lookup error");
    };
    return driver.candidate.fate == Fate::load_failed || lacks_a_symbol(driver.alone) ||
           std::ranges::any_of(driver.devices, lacks_a_symbol);
}

void resolve_links(Driver& driver, const discovery::Host& host) {
    binary::Process helper{.host = discovery::find_own_file(discovery::helper_file),
                           .environment = host.environment,
                           .loaded = host.program_libraries,
                           .opens_lazily = true};
    helper.loaded.push_back(discovery::find_own_file(discovery::loader_file));
    if (os::is_windows(host.system)) {
        // This search order is the closest to the one with which drivers are opened, which skips
        // the working directory.
        helper.mode = binary::LoadMode::altered;
        helper.working_folder = os::parent(driver.candidate.library);
    }
    const auto graph = binary::resolve(driver.candidate.library, helper);
    if (graph) driver.links = link_problems(graph.value, host.environment);
}

}  // namespace

std::vector<Driver> gather_drivers(const discovery::Host& host, const Hardware& hardware,
                                   const Progress& progress) {
    const discovery::Prober prober(host);
    auto drivers = screen_afresh(host, prober, progress);
    test_each_device(drivers, host, prober, progress);
    for (Driver& driver : drivers) {
        if (has_linker_trouble(driver)) resolve_links(driver, host);
    }
    find_workarounds(drivers, host, hardware, prober, progress);
    return drivers;
}

std::vector<OverlookedDriver> gather_overlooked(const discovery::Host& host,
                                                const std::vector<Driver>& drivers) {
    std::vector<OverlookedDriver> overlooked;
    const auto add = [&](Candidate candidate, const std::string& variable) {
        const auto is_it = [&candidate](const auto& other) {
            // Apple's framework is no file.
            return other.candidate.library == candidate.library ||
                   os::is_same_file(other.candidate.library, candidate.library);
        };
        if (candidate.is_kept() && std::ranges::none_of(drivers, is_it) &&
            std::ranges::none_of(overlooked, is_it)) {
            overlooked.push_back({std::move(candidate), variable});
        }
    };
    // These drivers are only located. A driver that the user has excluded is never run.
    auto unrestricted = host;
    for (const char* variable : {discovery::variable::vendors, discovery::variable::vendor_path,
                                 discovery::variable::strict}) {
        if (unrestricted.environment.get(variable).empty()) continue;
        unrestricted.environment.unset(variable);
        for (Candidate& candidate : discovery::find_candidates(unrestricted))
            add(std::move(candidate), variable);
    }
    for (const auto& [variable, value] : host.ignored.variables()) {
        auto with_variable = host;
        with_variable.environment.set(variable, value);
        for (Candidate& candidate : discovery::find_candidates(with_variable))
            add(std::move(candidate), variable);
    }
    // On Windows, the DLLs that are never adopted are parts of other drivers, and on macOS the
    // libraries are the framework again.
    if (!os::is_linux(host.system)) return overlooked;
    const discovery::Locator locator(host);
    for (const auto& known : discovery::known_drivers(host)) {
        if (known.adoption != discovery::KnownDriver::Adoption::never) continue;
        for (const auto& path : locator.copies_of(known)) {
            Candidate candidate{discovery::Origin::unregistered, "", std::string(known.library),
                                path};
            discovery::check_library(candidate);
            add(std::move(candidate), "");
        }
    }
    return overlooked;
}

}  // namespace anycl::doctor
