#include "os/linux/process_rights.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <stdexcept>
#include <thread>

#include <elf.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/impersonation.hpp"
#include "os/limits.hpp"
#include "os/posix/errors.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using Words = std::vector<std::string>;

std::string proc_file(const std::string& process, const char* name) {
    return read_file(text::concat("/proc/", process, '/', name), 1 << 20).value;
}

/// Returns the words after `key` in a /proc/PID/status file.
Words field_of(const std::string& status, std::string_view key) {
    const auto start = status.find(text::concat('\n', key, ':'));
    if (start == std::string::npos) return {};
    const auto rest = std::string_view(status).substr(start + key.size() + 2);
    return text::split(rest.substr(0, rest.find('\n')), " \t");
}

/// Returns a field's number. A kernel that lacks the field lacks the feature too, so it is then 0.
std::uint64_t number_of(const std::string& status, std::string_view key, int base = 10) {
    const auto words = field_of(status, key);
    return words.empty() ? 0 : text::parse<std::uint64_t>(words.front(), base).value_or(0);
}

Identity identity_in(const std::string& status) {
    const auto ids = [&status](std::string_view key) {
        std::vector<std::uint32_t> numbers;
        for (const auto& word : field_of(status, key)) {
            if (const auto number = text::parse<std::uint32_t>(word)) numbers.push_back(*number);
        }
        return numbers;
    };
    const auto users = ids("Uid");
    const auto groups = ids("Gid");
    if (users.size() < 2 || groups.size() < 2) throw std::runtime_error("it has ended");
    return {users[1], groups[1], ids("Groups")};
}

template <typename Entry>
bool is_secure_in(const std::string& bytes) {
    std::vector<Entry> entries(bytes.size() / sizeof(Entry));
    std::memcpy(entries.data(), bytes.data(), entries.size() * sizeof(Entry));
    const auto found = std::ranges::find(entries, unsigned{AT_SECURE}, &Entry::a_type);
    return found != entries.end() && found->a_un.a_val != 0;
}

/// Returns whether the process started as a setuid or setgid program or with file capabilities.
bool has_gained_privileges(const std::string& process) {
    const auto vector = proc_file(process, "auxv");
    if (vector.empty()) throw std::runtime_error("it has ended");
    const auto elf_class = InputFile("/proc/" + process + "/exe").read(EI_CLASS, 1).value;
    return elf_class == std::string{ELFCLASS32} ? is_secure_in<Elf32_auxv_t>(vector)
                                                : is_secure_in<Elf64_auxv_t>(vector);
}

/// Reads /proc/PID/limits, whose lines follow the resources' order. prlimit() would need more
/// rights.
std::vector<rlimit> limits_of(const std::string& process) {
    constexpr std::size_t width_of_names = 26;
    const auto value = [](const std::string& word) {
        return text::parse<rlim_t>(word).value_or(RLIM_INFINITY);
    };
    std::vector<rlimit> limits;
    for (const auto& line : text::split(proc_file(process, "limits"), "\n")) {
        if (!line.starts_with("Max ") || line.size() < width_of_names) continue;
        const auto words = text::split(line.substr(width_of_names), " ");
        limits.push_back({value(words.at(0)), value(words.at(1))});
    }
    return limits;
}

/// A line is "4:devices:/a/b", and has no controller under version 2.
Words other_cgroups(const std::string& process) {
    const auto own = text::split(proc_file("self", "cgroup"), "\n");
    Words files;
    for (const auto& line : text::split(proc_file(process, "cgroup"), "\n")) {
        if (std::ranges::count(own, line) > 0) continue;
        const auto first = line.find(':') + 1;
        const auto second = line.find(':', first);
        auto mount = text::replace_all(line.substr(first, second - first), "name=", "");
        if (mount.empty() && exists("/sys/fs/cgroup/unified/cgroup.procs")) mount = "unified";
        files.push_back(
            text::concat("/sys/fs/cgroup/", mount, line.substr(second + 1), "/cgroup.procs"));
    }
    return files;
}

/// A process that waits for a hung GPU never stops.
bool stops_soon(int id, int& status) {
    for (int waits = 0; waits < 200; ++waits) {
        if (const pid_t stopped = waitpid(id, &status, __WALL | WNOHANG); stopped != 0)
            return stopped == id;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    errno = ETIMEDOUT;
    return false;
}

/// Returns the process's seccomp filters. The kernel shows them only to a tracer, so the process is
/// stopped for a moment.
std::vector<std::vector<sock_filter>> filters_of(int id) {
    std::vector<std::vector<sock_filter>> filters;
    int status = 0;
    if (ptrace(PTRACE_SEIZE, id, 0L, 0L) == 0 && ptrace(PTRACE_INTERRUPT, id, 0L, 0L) == 0 &&
        stops_soon(id, status)) {
        for (long length = 0;
             (length = ptrace(PTRACE_SECCOMP_GET_FILTER, id, filters.size(), nullptr)) > 0;) {
            const auto index = filters.size();
            ptrace(PTRACE_SECCOMP_GET_FILTER, id, index, filters.emplace_back(length).data());
        }
    }
    const int error = errno;
    // A signal that was on its way to the process is sent on.
    const bool is_for_signal = WIFSTOPPED(status) && status >> 16 == 0;
    ptrace(PTRACE_DETACH, id, 0L, is_for_signal ? long{WSTOPSIG(status)} : 0L);
    if (error != ENOENT || filters.empty())
        throw std::runtime_error("its seccomp filter cannot be copied: " + error_text(error));
    return filters;
}

/// Returns the process and its ancestors. PID 1 counts as one, as a container's manager gives its
/// filter to all that it starts there.
Words ancestry_of(std::string process) {
    Words ancestors{"1"};
    while (process != "0" && std::ranges::count(ancestors, process) == 0) {
        ancestors.push_back(process);
        process = std::to_string(number_of(proc_file(process, "status"), "PPid"));
    }
    return ancestors;
}

/// Filters are inherited and never removed, so two processes share theirs if an ancestor of both
/// has as many as each.
bool has_our_filters(const std::string& process) {
    const auto count_of = [](const std::string& other) {
        const auto status = proc_file(other, "status");
        return std::pair(number_of(status, "Seccomp"), number_of(status, "Seccomp_filters"));
    };
    const auto count = count_of("self");
    auto ours = ancestry_of("self");
    // Our parent is the doctor. A shell may have started the process, and then become the doctor
    // through exec() under a new filter, so it proves nothing as an ancestor.
    std::erase(ours, std::to_string(getppid()));
    return count_of(process) == count &&
           std::ranges::any_of(ancestry_of(process), [&](const std::string& ancestor) {
               return std::ranges::count(ours, ancestor) > 0 && count_of(ancestor) == count;
           });
}

/// Returns the process's security label without AppArmor's mode, or an empty string if it does not
/// confine.
std::string confining_label(const std::string& process) {
    const auto label = proc_file(process, "attr/current");
    return is_confining(label) ? text::split(label, {" \n\0", 3}).front() : "";
}

}  // namespace

ProcessRights ProcessRights::of(int id) {
    const auto process = std::to_string(id);
    const auto status = proc_file(process, "status");
    ProcessRights rights{.identity = identity_in(status),
                         .capabilities = number_of(status, "CapEff", 16),
                         .limits = limits_of(process),
                         .cgroups = other_cgroups(process)};
    if (has_gained_privileges(process)) {
        throw std::runtime_error(
            "it gained privileges as it started, while whoever started it chose its variables");
    }
    if (const auto label = confining_label(process); label != confining_label("self"))
        rights.label = label;

    if (!rights.cgroups.empty())
        rights.memory = cgroup_memory_limit(proc_file(process, "cgroup"), "/sys/fs/cgroup");
    if (number_of(status, "Seccomp") != 0 && !has_our_filters(process))
        rights.filters = filters_of(id);
    return rights;
}

bool has_no_new_privs(std::optional<int> id) {
    return number_of(proc_file(id ? std::to_string(*id) : "self", "status"), "NoNewPrivs") != 0;
}

}  // namespace anycl::os
