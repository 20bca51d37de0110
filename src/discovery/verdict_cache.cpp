#include "discovery/verdict_cache.hpp"

#include <algorithm>
#include <array>

#include "discovery/known_drivers.hpp"
#include "discovery/settings.hpp"
#include "os/files.hpp"
#include "os/limits.hpp"
#include "os/macos_setup.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

constexpr std::string_view format = "anycl verdicts 2";
constexpr std::size_t most_entries_per_file = 8;
constexpr std::size_t largest_file = 1 << 20;

/// The fields of an entry.
enum Field : std::size_t { written_at, conditions, transcript_text, field_count };

std::string header_for(std::string_view body) {
    return text::concat(format, ' ', text::checksum(body), '\n');
}

std::string encode_all(const std::vector<Record>& records) {
    std::string text;
    for (const Record& fields : records) text += encode(fields);
    return text;
}

/// The dynamic linker and AMD's runtime walk the environment, so the helper cannot see what they
/// read. On Windows and macOS it sees no reads at all, so every variable counts there, except
/// anycl's and those that shells and terminals set.
bool is_read_without_getenv(std::string_view name) {
    const auto begins = [folded = os::folded(name)](const char* prefix) {
        return folded.starts_with(prefix);
    };
    if (os::is_windows()) {
        return std::ranges::none_of(std::array{"anycl_", "=", "_", "prompt", "pwd", "oldpwd",
                                               "shlvl", "term", "wt_", "vscode_", "ssh_"},
                                    begins);
    }
    if (os::is_macos()) {
        return std::ranges::none_of(std::array{"ANYCL_", "_", "ITERM_", "OLDPWD", "PWD", "SHLVL",
                                               "SSH_", "TERM", "TMUX", "VSCODE_", "XPC_"},
                                    begins);
    }
    return std::ranges::any_of(std::array{"LD_", "AMD_", "GPU_", "HIP_", "ROC_", "CUDA_VISIBLE_"},
                               begins);
}

bool is_failure(const ProbeRequest& request, const Verdict& verdict) {
    return verdict.fault || devices_of(verdict.listing).size() < request.least_devices;
}

}  // namespace

VerdictCache::VerdictCache(const std::string& cache_folder, os::Environment environment, Time now)
    : folder_(cache_folder.empty() ? "" : os::join(cache_folder, "probes")),
      environment_(std::move(environment)),
      now_(std::chrono::duration_cast<std::chrono::seconds>(now.time_since_epoch()).count()),
      machine_(ANYCL_VERSION + os::boot_id()) {
    for (const os::Limit& limit : os::tight_limits())
        limits_ += text::concat(name_of(limit.resource), ' ', limit.soft, '\n');
    // A universal library has one path for both of a Mac's architectures. Apple's own are no files,
    // and change only with a system update, which changes the boot's id.
    if (os::is_translated()) machine_ += " translated";
    if (!os::is_linux()) return;
    // A folder's modification time changes when a device node appears in it.
    for (const char* path : {"/dev", "/dev/dri", "/etc/ld.so.cache"}) machine_ += identity_of(path);
}

const std::string& VerdictCache::identity_of(const std::string& path) const {
    const auto [entry, is_new] = identities_.try_emplace(path);
    if (is_new) {
        const auto file = os::status(path).value_or(os::FileStatus{});
        entry->second = text::concat(path, ' ', file.id.inode, ' ', file.size, ' ',
                                     file.modified_ns, ' ', file.changed_ns, '\n');
    }
    return entry->second;
}

std::string VerdictCache::path_of(const ProbeRequest& request) const {
    const auto device = request.device ? std::to_string(*request.device) : "";
    return os::join(folder_, text::checksum(text::concat(encode(request.libraries), device, ' ',
                                                         os::user_id(), ' ', machine_)));
}

std::string VerdictCache::conditions_of(const ProbeRequest& request, const Verdict& verdict) const {
    // Confinement can only cause failures, so successes are shared whatever the confinement is.
    std::string all = limits_ + (is_failure(request, verdict) ? os::confinement() : "");
    for (const auto& path : request.libraries) all += identity_of(path);
    for (const auto& path : verdict.modules) all += identity_of(path);
    // A driver that finds the test kernel in its own cache never asks for PATH.
    if (request.device) all += identity_of(find_kernel_linker(environment_));
    for (const auto& [name, value] : environment_.variables()) {
        // A verdict of a hang holds only for the timeout that the probe had.
        const bool decisive = is_read_without_getenv(name) ||
                              (name == variable::probe_timeout && verdict.fault) ||
                              std::ranges::find(verdict.variables, name) != verdict.variables.end();
        if (decisive) all += encode({name, value});
    }
    return text::checksum(all);
}

std::vector<Record> VerdictCache::read_entries(const ProbeRequest& request) const {
    if (folder_.empty()) return {};
    const auto path = path_of(request);
    // Another user must not decide which drivers this one gets.
    if (const auto file = os::status(path); !file || file->owner != os::user_id()) return {};
    const auto contents = os::read_file(path, largest_file).value;
    const auto body = std::string_view(contents).substr(contents.find('\n') + 1);
    if (!contents.starts_with(header_for(body))) return {};
    auto entries = decode(body);
    std::erase_if(entries, [](const Record& entry) { return entry.size() != field_count; });
    return entries;
}

std::optional<Verdict> VerdictCache::find(const ProbeRequest& request) const {
    for (const Record& entry : read_entries(request)) {
        auto verdict = verdict_of(decode(entry[transcript_text]));
        const std::chrono::seconds age(now_ -
                                       text::parse<std::uint32_t>(entry[written_at]).value_or(0));
        const bool is_short_lived = request.is_control || is_failure(request, verdict);
        if (is_short_lived && std::chrono::abs(age) > failure_lifetime) continue;
        if (entry[conditions] == conditions_of(request, verdict)) return verdict;
    }
    return std::nullopt;
}

void VerdictCache::store(const ProbeRequest& request, const std::vector<Record>& transcript) const {
    if (folder_.empty() || !os::make_own_folders(folder_)) return;
    const auto decided_by = conditions_of(request, verdict_of(transcript));
    // Two writers may lose each other's entry, which costs one more probe.
    auto entries = read_entries(request);
    std::erase_if(entries, [&](const Record& entry) { return entry[conditions] == decided_by; });
    entries.insert(entries.begin(), {std::to_string(now_), decided_by, encode_all(transcript)});
    entries.resize(std::min(entries.size(), most_entries_per_file));
    const auto body = encode_all(entries);
    if (body.size() < largest_file &&
        os::write_file(path_of(request), header_for(body) + body).empty()) {
        evict();
    }
}

void VerdictCache::evict() const {
    std::vector<std::pair<std::int64_t, std::string>> files;
    const auto names = os::list_folder(folder_).value;
    if (names.size() <= most_files) return;
    for (const auto& name : names) {
        const auto path = os::join(folder_, name);
        files.emplace_back(os::status(path).value_or(os::FileStatus{}).modified_ns, path);
    }
    std::ranges::sort(files);
    files.resize(files.size() - most_files / 2);
    for (const auto& [modified, path] : files) os::remove_file(path);
}

void VerdictCache::clear() const {
    if (folder_.empty()) return;
    for (const auto& name : os::list_folder(folder_).value)
        os::remove_file(os::join(folder_, name));
}

}  // namespace anycl::discovery
