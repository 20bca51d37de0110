// A library can have every symbol that a driver needs and still break it. Only a probe shows that.
#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "discovery/known_drivers.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/gather/probe_runner.hpp"
#include "doctor/gather/provenance.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// Returns a key that is equal for two libraries that should not share a process.
std::string library_family(const std::string& path) {
    auto stem = discovery::library_stem(path);
    // Any two builds of LLVM or Clang register the same command-line options, and then abort.
    return stem.starts_with("libLLVM") || stem == "libclang-cpp" ? "LLVM" : stem;
}

bool holds_file(const Strings& paths, const std::string& path) {
    return std::ranges::any_of(paths,
                               [&](const auto& other) { return os::is_same_file(other, path); });
}

/// Returns the driver's own library that `path` would replace, or "" if there is none.
std::string displaced_by(const std::string& path, const Strings& own) {
    const auto rival = std::ranges::find(own, library_family(path), library_family);
    return rival == own.end() || is_irreplaceable(path) || holds_file(own, path) ? "" : *rival;
}

/// Returns one working device of each model, as each model may have its own compiler or library.
std::vector<std::size_t> one_of_each_model(const Driver& driver) {
    const auto listed = devices_of(driver.candidate.listing);
    std::set<std::string> models;
    std::vector<std::size_t> devices;
    for (std::size_t i = 0; i < std::min(listed.size(), driver.devices.size()); ++i) {
        if (driver.devices[i].has_passed() && models.insert(listed[i].name).second)
            devices.push_back(i);
    }
    return devices;
}

class ClashSearch {
public:
    ClashSearch(const Driver& driver, std::size_t device, Strings libraries,
                const discovery::Prober& prober, const Progress& progress)
        : request_{{driver.candidate.library}, device},
          own_(driver.devices[device].modules),
          libraries_(std::move(libraries)),
          prober_(prober),
          progress_(progress) {}

    std::optional<LibraryClash> find() const {
        if (libraries_.empty() || !fails_after(libraries_.size())) return std::nullopt;
        // Each library comes after its dependencies, so any prefix of the list can be loaded and
        // bisected.
        const auto counts = std::views::iota(std::size_t{0}, libraries_.size());
        const auto count = *std::ranges::partition_point(
            counts, [this](std::size_t first) { return !fails_after(first); });
        // The driver must still work with none of the libraries, and fail again with this prefix.
        auto verdict = verdict_after(count);
        if (count == 0 || !verdict.fault || fails_after(0)) return std::nullopt;

        const auto& culprit = libraries_[count - 1];
        LibraryClash clash{.copies = {culprit}, .verdict = std::move(verdict)};
        if (auto own = displaced_by(culprit, own_); !own.empty())
            clash.own_copies = {std::move(own)};
        clash.verdict.listing.clear();
        return clash;
    }

private:
    discovery::Verdict verdict_after(std::size_t count) const {
        Probe probe{request_};
        for (std::size_t i = 0; i < count; ++i)
            probe.options.insert(probe.options.end(), {"--preload", libraries_[i]});
        return run_probe(prober_, probe, progress_);
    }

    bool fails_after(std::size_t count) const { return verdict_after(count).fault.has_value(); }

    discovery::ProbeRequest request_;
    Strings own_;
    Strings libraries_;
    const discovery::Prober& prober_;
    const Progress& progress_;
};

}  // namespace

std::map<std::string, LibraryClash> gather_clashes(const Strings& other_libraries,
                                                   discovery::Host host,
                                                   const std::vector<Driver>& drivers,
                                                   const Progress& progress) {
    const auto linked = std::exchange(host.program_libraries, {});
    const discovery::Prober prober(host);
    std::map<std::string, LibraryClash> clashes;
    for (const Driver& driver : drivers) {
        if (driver.needs_program) continue;
        for (const std::size_t device : one_of_each_model(driver)) {
            auto libraries = linked;
            for (const auto& path : other_libraries) {
                if (!displaced_by(path, driver.devices[device].modules).empty() &&
                    !holds_file(libraries, path))
                    libraries.push_back(path);
            }
            if (auto clash = ClashSearch(driver, device, libraries, prober, progress).find()) {
                clashes[driver.candidate.library] = std::move(*clash);
                break;
            }
        }
    }
    return clashes;
}

}  // namespace anycl::doctor
