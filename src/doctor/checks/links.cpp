// Reports a driver whose libraries or symbols the dynamic linker cannot resolve.
#include <algorithm>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Kind = LinkProblem::Kind;

constexpr std::size_t most_listed = 8;

std::string library_of(const LinkProblem& link) {
    return link.chain.empty() ? "a library" : link.chain.back();
}

std::string chain_of(const discovery::Candidate& driver, const LinkProblem& link) {
    return (driver.source.empty() ? "" : driver.source + " → ") + text::join(link.chain, " → ");
}

/// Returns one command for all the missing libraries that the same package manager provides.
std::string supply_all(const CheckContext& context, const Driver& driver,
                       const std::vector<LinkProblem>& links) {
    auto fix = context.fixes.supply(driver.candidate, links.front());
    const auto installer_in = [](const std::string& command) {
        const bool is_plain = text::contains(command, " install ") &&
                              command.find_first_of("#&'\"") == std::string::npos;
        return is_plain ? command.substr(0, command.rfind(' ')) : "";
    };
    const auto installer = installer_in(fix);
    for (const LinkProblem& link : links) {
        if (link.kind != Kind::missing_library || installer.empty()) continue;
        const auto other = context.fixes.supply(driver.candidate, link);
        if (installer_in(other) != installer) continue;
        const auto package = other.substr(installer.size() + 1);
        if (!text::has_word(fix, package)) fix += ' ' + package;
    }
    return fix;
}

Finding missing_dependency(const CheckContext& context, const Driver& driver,
                           const std::vector<LinkProblem>& links) {
    const auto& first = links.front();
    const auto lack = first.would_do.empty() ? "is not installed" : "is not on the library path";
    Finding finding{
        Id::driver_missing_dependency,
        Severity::error,
        first.at_run_time
            ? fmt::format("{} does not work, {}because {} {}", title_of(driver.candidate),
                          first.is_proven ? "" : "probably ", library_of(first), lack)
            : fmt::format("{} cannot load, because {} {}", title_of(driver.candidate),
                          library_of(first), lack),
        {},
        supply_all(context, driver, links)};
    for (const auto& link : links) {
        if (link.kind != Kind::missing_library || finding.evidence.size() == most_listed) continue;
        finding.evidence.push_back(chain_of(driver.candidate, link) +
                                   (link.at_run_time ? " (opened at run time)" : ""));
    }
    if (!first.would_do.empty()) finding.evidence.push_back("there is a copy at " + first.would_do);
    return finding;
}

std::string fix_for_clash(const CheckContext& context, const Driver& driver,
                          const LinkProblem& link) {
    if (!context.is_linux()) return context.fixes.supply(driver.candidate, link);
    const auto name = library_of(link);
    if (name.starts_with("libc.so") || name.starts_with("libm.so")) {
        return "use a build of the driver and a build of the program that are made for the same "
               "libc";
    }
    if (!link.would_do.empty()) return context.deployment.prepend("LD_PRELOAD", link.would_do);
    if (context.paths.is_within(link.path, context.facts.system.variable("CONDA_PREFIX"))) {
        return name.starts_with("libstdc++") ? "conda update -c conda-forge libstdcxx-ng"
                                             : "conda update -c conda-forge --all";
    }
    if (link.path.empty()) {
        const auto reinstall = context.fixes.reinstall(driver.candidate);
        return reinstall.empty() ? "reinstall the driver and its libraries from one release"
                                 : reinstall;
    }
    return fmt::format("use a build of the driver that fits {}, as one from the same source does",
                       context.fixes.quote(link.path));
}

Finding clash(const CheckContext& context, const Driver& driver,
              const std::vector<LinkProblem>& links) {
    const auto& first = links.front();
    const auto need = [](const LinkProblem& link) {
        if (link.kind == Kind::missing_version) return "version " + link.version;
        return link.version.empty() ? link.symbol
                                    : fmt::format("{} (version {})", link.symbol, link.version);
    };
    Finding finding{Id::driver_library_clash,
                    Severity::error,
                    first.path.empty()
                        ? fmt::format("{} needs {}, which none of its libraries has",
                                      title_of(driver.candidate), need(first))
                        : fmt::format("{} needs {}, which {} lacks", title_of(driver.candidate),
                                      need(first), first.path),
                    {chain_of(driver.candidate, first)},
                    fix_for_clash(context, driver, first)};
    if (!first.path.empty())
        finding.evidence.push_back(fmt::format("that copy wins: {}", first.note));
    if (!first.would_do.empty())
        finding.evidence.push_back(first.would_do + " has it, and does not win");
    for (std::size_t i = 1; i < std::min(links.size(), most_listed); ++i)
        finding.evidence.push_back("also missing: " + need(links[i]));
    return finding;
}

}  // namespace

Finding link_finding(const CheckContext& context, const Driver& driver,
                     const std::vector<LinkProblem>& links) {
    const auto& first = links.front();
    if (first.kind == Kind::missing_library) return missing_dependency(context, driver, links);
    if (first.kind == Kind::missing_version || first.kind == Kind::missing_symbol)
        return clash(context, driver, links);
    return {first.kind == Kind::foreign_library ? Id::driver_wrong_architecture
                                                : Id::driver_missing_dependency,
            Severity::error,
            fmt::format("{} cannot load, because {} {}", title_of(driver.candidate), first.path,
                        first.note),
            {chain_of(driver.candidate, first)},
            context.fixes.supply(driver.candidate, first)};
}

}  // namespace anycl::doctor
