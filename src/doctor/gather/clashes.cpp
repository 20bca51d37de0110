// A library can have every symbol that a driver needs and still break it. Only a trial shows that.
#include <algorithm>

#include "discovery/known_drivers.hpp"
#include "doctor/gather/laboratory.hpp"
#include "doctor/gather/parts.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// Equal for two libraries that do badly in one process. Empty for those that cannot be preloaded.
std::string kin_of(const std::string& path) {
    auto stem = discovery::library_stem(path);
    const bool is_of_libc =
        text::has_word("libc libm libdl libpthread librt libutil", stem) || stem.starts_with("ld-");
    if (is_of_libc || stem.starts_with("libOpenCL") ||
        path.find_first_of(" :") != std::string::npos)
        return {};
    // Any two builds of these register the same command-line options.
    if (stem.starts_with("libLLVM") || stem == "libclang-cpp") return "LLVM";
    return stem;
}

Clash rivals_among(const Strings& libraries, const Strings& own) {
    Clash clash;
    for (const auto& path : libraries) {
        const auto is_it = [&path](const std::string& other) {
            return os::is_same_file(other, path);
        };
        const auto kin = kin_of(path);
        const auto rival = std::ranges::find(own, kin, kin_of);
        if (kin.empty() || rival == own.end() || std::ranges::any_of(own, is_it) ||
            std::ranges::any_of(clash.copies, is_it))
            continue;
        clash.copies.push_back(path);
        clash.own_copies.push_back(*rival);
    }
    return clash;
}

}  // namespace

std::map<std::string, Clash> gather_clashes(const Strings& libraries, const discovery::Host& host,
                                            const std::vector<Driver>& drivers,
                                            const Progress& progress) {
    const discovery::Prober prober(host);
    std::map<std::string, Clash> clashes;
    for (const Driver& driver : drivers) {
        const auto working = std::ranges::find_if(
            driver.devices, [](const auto& verdict) { return !verdict.fault; });
        if (working == driver.devices.end()) continue;
        auto clash = rivals_among(libraries, working->modules);
        if (clash.copies.empty()) continue;

        auto environment = host.environment;
        environment.prepend("LD_PRELOAD", text::join(clash.copies, os::list_separator));
        const Test test{{{driver.candidate.library}, working - driver.devices.begin()},
                        {{"LD_PRELOAD", environment.get("LD_PRELOAD")}}};
        clash.verdict = run_tests(prober, {test}, progress).front().verdict;
        if (clash.verdict.probed && clash.verdict.fault)
            clashes[driver.candidate.library] = std::move(clash);
    }
    return clashes;
}

}  // namespace anycl::doctor
