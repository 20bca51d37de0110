// Finds out whether a resource limit causes a driver's failure.
#include <algorithm>
#include <utility>

#include "doctor/checks/checks.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Resource = os::Limit::Resource;

struct ResourceTraits {
    Resource resource;
    std::string_view name;
    char ulimit_option;
    std::string_view systemd_setting;
    bool is_in_bytes;
    /// Below this limit, few drivers get as far as running a kernel.
    std::int64_t very_low;
    /// Substrings of the messages of a process that hits the limit, separated by `|`.
    std::string_view patterns;
};

constexpr std::string_view out_of_memory =
    "bad_alloc|failed to map segment|cannot allocate|out of memory|OUT_OF_HOST_MEMORY|"
    "pthread_create|Resource temporarily unavailable";

constexpr ResourceTraits resources[] = {
    {Resource::address_space, "address space", 'v', "LimitAS", true, 2LL << 30, out_of_memory},
    {Resource::data, "data", 'd', "LimitDATA", true, 512 << 20, out_of_memory},
    {Resource::stack, "the stack", 's', "LimitSTACK", true, 512 << 10, "SIGSEGV|pthread_create"},
    {Resource::threads, "processes and threads", 'u', "LimitNPROC", false, 64,
     "pthread_create|Resource temporarily unavailable|fork"},
    {Resource::open_files, "open files", 'n', "LimitNOFILE", false, 24, "Too many open files"},
    {Resource::file_size, "file size", 'f', "LimitFSIZE", true, 64 << 10, "SIGXFSZ|File too large"},
    {Resource::cpu_time, "seconds of processor time", 't', "LimitCPU", false, 0,
     "SIGXCPU|SIGKILL"}};

const ResourceTraits& traits_of(const os::Limit& limit) {
    return *std::ranges::find(resources, limit.resource, &ResourceTraits::resource);
}

std::string format_size(std::int64_t bytes) {
    return bytes < 10 << 20 ? fmt::format("{} KiB", bytes >> 10)
                            : fmt::format("{} MiB", bytes >> 20);
}

std::string failure_text(const discovery::Verdict& verdict) {
    auto words = verdict.output + verdict.build_log + text::join(verdict.listing_errors, " ");
    if (verdict.fault) words += describe_fully(*verdict.fault);
    for (const auto& file : verdict.failed_files) words += file.error;
    return words;
}

bool is_suspect(const os::Limit& limit, const Driver& driver, const discovery::Verdict& verdict) {
    const auto& traits = traits_of(limit);
    // NVIDIA's and AMD's drivers reserve address space for all the memory of the GPU and the host.
    const auto vendor_id = vendor_of(driver.candidate);
    const bool reserves_much = limit.resource == Resource::address_space &&
                               (vendor_id == vendor::nvidia || vendor_id == vendor::amd);
    return limit.soft < traits.very_low || reserves_much ||
           std::ranges::any_of(
               text::split(traits.patterns, "|"),
               [words = failure_text(verdict)](const auto& pattern) {
                   return text::contains_ignoring_case(words, pattern);
               });
}

std::string raise_limits(const CheckContext& context, const std::vector<os::Limit>& limits) {
    Strings settings;
    Strings commands;
    Strings options;
    for (const os::Limit& limit : limits) {
        const auto& traits = traits_of(limit);
        if (limit.is_excessive()) {
            settings.push_back(fmt::format("LimitSTACK={}", os::usual_stack_limit));
            commands.push_back(fmt::format("ulimit -S -s {}", os::usual_stack_limit >> 10));
            continue;
        }
        settings.push_back(fmt::format("{}=infinity", traits.systemd_setting));
        commands.push_back(
            fmt::format("ulimit -S -{0} \"$(ulimit -H -{0})\"", traits.ulimit_option));
        options.push_back(fmt::format("`ulimit -{}`", traits.ulimit_option));
    }
    if (!context.facts.system.service.empty())
        return context.deployment.edit_service(text::join(settings, " and "));
    const auto sources =
        context.is_macos()
            ? "it may come from a profile, or from `launchctl limit`"
            : fmt::format(
                  "it may come from a profile, /etc/security/limits.conf, a batch job or a "
                  "service's {}",
                  traits_of(limits.front()).systemd_setting);
    if (std::ranges::all_of(limits, &os::Limit::can_be_lifted)) {
        return context.fixes.with_advice(text::join(commands, " && "),
                                         "to make it last, change it where it is set: " + sources);
    }
    return context.fixes.with_advice(fmt::format("start the program from a shell with a higher {}",
                                                 text::join(options, " and ")),
                                     "a hard limit cannot be raised once it is set; " + sources);
}

Finding limit_finding(const CheckContext& context, const Driver& driver,
                      const discovery::Verdict& verdict, const std::vector<os::Limit>& limits,
                      bool is_proven) {
    Strings names;
    for (const os::Limit& limit : limits) names.push_back(describe(limit));
    Finding finding{
        Id::resource_limit,
        Severity::error,
        fmt::format("{} fails{} because of the limit on {}", title_of(driver.candidate),
                    is_proven ? "" : ", probably", text::join(names, ", or on ")),
        {describe_origin(driver.candidate),
         verdict.fault ? "it " + describe_fully(*verdict.fault) : "it offers no device"},
        raise_limits(context, limits)};
    if (is_proven) finding.evidence.emplace_back("with the limit lifted, it works");
    if (std::ranges::any_of(limits, &os::Limit::is_excessive))
        finding.evidence.emplace_back(
            "that is too high: each thread reserves a stack of that size");
    if (driver.is_flaky) finding.evidence.emplace_back("under that limit it works now and then");
    add_last_lines(finding.evidence, "last output", verdict.output);
    return finding;
}

std::optional<Finding> killed_for_memory(const CheckContext& context, const Driver& driver,
                                         const discovery::Verdict& verdict) {
    const auto& system = context.facts.system;
    if (system.cgroup_memory_limit == 0 || !verdict.fault || verdict.fault->detail != "SIGKILL")
        return std::nullopt;
    return Finding{Id::resource_limit,
                   Severity::error,
                   fmt::format("{} fails, probably because its cgroup may use only {} of memory",
                               title_of(driver.candidate), format_size(system.cgroup_memory_limit)),
                   {describe_origin(driver.candidate), "it " + describe(*verdict.fault)},
                   system.service.empty() ? "give the container or job more memory"
                                          : context.deployment.edit_service("a higher MemoryMax=")};
}

}  // namespace

std::string describe(const os::Limit& limit) {
    const auto& traits = traits_of(limit);
    return fmt::format("{}, {} (ulimit -{})", traits.name,
                       traits.is_in_bytes ? format_size(limit.soft) : std::to_string(limit.soft),
                       traits.ulimit_option);
}

std::optional<Finding> proven_limit(const CheckContext& context, const Driver& driver) {
    auto limits = context.facts.system.limits;
    std::erase_if(limits, std::not_fn(&os::Limit::can_be_lifted));
    if (limits.empty() || !driver.find(Workaround::Kind::lifted_limits)) return std::nullopt;
    return limit_finding(context, driver, driver.primary_verdict(), limits, true);
}

void blame_limit_for(Finding& conflict, const CheckContext& context, const Driver& driver,
                     const discovery::Verdict& verdict) {
    auto limits = context.facts.system.limits;
    std::erase_if(limits,
                  [&](const os::Limit& limit) { return !is_suspect(limit, driver, verdict); });
    if (limits.empty() || text::contains(failure_text(verdict), "registered more than once"))
        return;
    const auto finding = limit_finding(context, driver, verdict, limits, false);
    conflict.id = finding.id;
    if (!context.has_working_device()) conflict.severity = Severity::error;
    conflict.evidence.push_back(std::exchange(conflict.summary, finding.summary));
    conflict.fix = finding.fix;
}

std::optional<Finding> likely_limit(const CheckContext& context, const Driver& driver,
                                    const discovery::Verdict& verdict) {
    // The doctor has retried with the limits lifted, unless the driver hangs or is flaky.
    const bool was_tried = !driver.is_flaky && !verdict.has_hung();
    auto limits = context.facts.system.limits;
    std::erase_if(limits, [&](const os::Limit& limit) {
        return (limit.can_be_lifted && was_tried) || !is_suspect(limit, driver, verdict);
    });
    if (limits.empty()) return killed_for_memory(context, driver, verdict);
    return limit_finding(context, driver, verdict, limits, false);
}

}  // namespace anycl::doctor
