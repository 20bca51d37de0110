#include "dispatch/startup.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <utility>

#include "discovery/arrangement.hpp"
#include "discovery/log.hpp"
#include "discovery/prober.hpp"
#include "discovery/screening.hpp"
#include "discovery/search.hpp"
#include "dispatch/driver.hpp"
#include "dispatch/lost_gpu_notice.hpp"
#include "dispatch/once.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {
namespace {

using discovery::Candidate;
using discovery::log;

constinit std::atomic<bool> forked{false};

/// Starts each library at most once.
class Drivers {
public:
    const Driver& start(const std::string& path) {
        if (started_.empty()) os::on_fork_in_child([] { forked = true; });
        const auto found = started_.find(path);
        return found != started_.end() ? found->second : started_[path] = start_driver(path);
    }

private:
    std::map<std::string, Driver> started_;
};

/// Probes the drivers, and loads a driver into this process if the helper cannot.
std::vector<discovery::Verdict> probe_or_load(const std::vector<discovery::ProbeRequest>& requests,
                                              const discovery::Prober& prober, Drivers& drivers) {
    auto verdicts = prober.probe(requests);
    for (std::size_t i = 0; i < requests.size(); ++i) {
        auto& verdict = verdicts[i];
        const auto& libraries = requests[i].libraries;
        if (libraries.size() > 1 || requests[i].device) continue;
        if (!verdict.probed)
            log(text::concat("loading ", libraries[0], " without a probe: ", verdict.output));
        // A library that the dynamic linker missed in the helper may be loaded in the program
        // already.
        const bool unlinked =
            verdict.fault && verdict.fault->kind == discovery::Fault::Kind::load_failed;
        if (verdict.probed && !unlinked) continue;
        const Driver& driver = drivers.start(libraries[0]);
        verdict = {.fault = driver.fault, .listing = driver.listing};
    }
    return verdicts;
}

Platform make_platform(const discovery::Arrangement::Platform& place, const Candidate& candidate,
                       const Driver& driver) {
    std::size_t earlier_devices = 0;
    for (std::size_t i = 0; i < place.position; ++i)
        earlier_devices += driver.platforms[i].devices.size();
    const auto& own = driver.platforms[place.position];
    Platform platform{own.id, candidate.library, own.suffix};
    for (const auto& device : place.devices) {
        platform.devices.push_back({own.devices[device.position],
                                    driver.listing[place.position].devices[device.position],
                                    device.index, earlier_devices + device.position, device.term});
    }
    return platform;
}

/// Starts each kept driver and takes its listing anew, since a cached probe's may be out of date.
void start_kept(std::vector<Candidate>& candidates, Drivers& drivers) {
    std::map<const void*, const Candidate*> owners;
    for (Candidate& candidate : candidates) {
        if (!candidate.is_kept()) continue;
        const Driver& driver = drivers.start(candidate.library);
        auto probed = std::exchange(candidate.listing, driver.listing);
        if (driver.fault) {
            discovery::drop_for(candidate, *driver.fault);
            // Only the probe's listing tells whether a GPU is lost with this driver.
            candidate.listing = std::move(probed);
        }
        if (driver.platforms.empty()) continue;
        // A thin wrapper library hands out the platforms of the driver behind it. Those of two
        // direct drivers may be equal by chance, so there the function that lists them decides.
        const void* identity = driver.platforms[0].id;
        if (driver.direct_route)
            identity = reinterpret_cast<const void*>(driver.direct_route->native.clGetPlatformIDs);
        const Candidate* owner = owners.emplace(identity, &candidate).first->second;
        if (owner != &candidate) {
            candidate.drop(discovery::Fate::duplicate,
                           owner->label() + " already gives its platform");
        }
    }
}

void discover(Startup& state, const discovery::Settings& settings) {
    for (const auto& problem : settings.problems) log(problem);
    for (const auto& [name, value] : state.host.ignored.variables())
        log(discovery::why_ignored(name));
    Drivers drivers;
    const discovery::Prober prober(state.host);
    state.candidates = discovery::find_candidates(state.host);
    discovery::screen(state.candidates, [&](const auto& requests) {
        return probe_or_load(requests, prober, drivers);
    });
    start_kept(state.candidates, drivers);
    for (const Candidate& candidate : state.candidates) log(describe(candidate));

    const auto arrangement = discovery::arrange(state.candidates, settings);
    for (const auto& decision : arrangement.decisions) log(decision);
    for (const auto& place : arrangement.set_aside) {
        state.set_aside.push_back(why_set_aside(place, arrangement, state.candidates));
        if (takes_a_gpu_away(place, arrangement, state.candidates))
            state.gpu_set_aside = state.set_aside.back();
    }
    for (const auto& place : arrangement.platforms) {
        const Candidate& candidate = state.candidates[place.candidate];
        log(text::concat("platform ", state.platforms.size(), " is ",
                         candidate.listing[place.position].name));
        state.platforms.push_back(
            make_platform(place, candidate, drivers.start(candidate.library)));
    }
    state.selects_devices = !settings.devices.empty();
    state.selection_error = arrangement.selection_error;
    if (state.platforms.empty()) {
        log(state.selection_error.empty() ? "no platform; `anycl doctor` says why"
                                          : state.selection_error);
    } else {
        serve(drivers.start(state.platforms.front().driver));
        const auto wanted = settings.default_platform;
        state.default_platform = state.platforms[wanted < state.platforms.size() ? wanted : 0].id;
    }
}

const Startup* start() {
    auto* state = new Startup{.host = discovery::Host::current()};
    try {
        const discovery::Settings settings(state->host.environment);
        if (!settings.probing) discover(*state, settings);
        print_lost_gpu_notice(*state);
    } catch (const std::exception& error) {
        // No exception may reach the C caller. A driver that throws would have failed its probe.
        log(text::concat("start-up failed: ", error.what()));
    }
    return state;
}

}  // namespace

const Platform* Startup::find(cl_platform_id id) const {
    const auto found = std::ranges::find(platforms, id, &Platform::id);
    return found == platforms.end() ? nullptr : &*found;
}

const Startup& startup() {
    static constinit Once once;
    static constinit const Startup* state = nullptr;
    if (once.run([] { state = start(); })) return *state;
    static const Startup* const nothing_yet = new Startup;
    return *nothing_yet;
}

bool is_forked_after_startup() { return forked.load(std::memory_order_relaxed); }

}  // namespace anycl::dispatch
