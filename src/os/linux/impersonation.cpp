#include "os/impersonation.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <set>
#include <stdexcept>

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/linux/process_rights.hpp"
#include "os/posix/errors.hpp"
#include "os/posix/hidden_process.hpp"
#include "os/process.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

constexpr std::size_t longest_output = 64 << 20;
constexpr int takeover_milliseconds = 10'000;
/// A driver's compiler takes some hundreds of MiB.
constexpr std::int64_t room_for_probes = 1 << 30;
constexpr std::uint64_t all_capabilities = ~std::uint64_t{0};

void require(bool has_worked, std::string_view failure) {
    if (!has_worked) throw std::runtime_error(text::concat(failure, ": ", error_text()));
}

bool write_setting(int descriptor, std::string_view value) {
    return write(descriptor, value.data(), value.size()) >= 0;
}

/// Keeps those of the `wanted` capabilities that the process has, makes them effective, and returns
/// them.
std::uint64_t keep_capabilities(std::uint64_t wanted) {
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    std::array<__user_cap_data_struct, 2> sets{};
    require(syscall(SYS_capget, &header, sets.data()) == 0, "capabilities cannot be read");
    for (auto& set : sets) {
        set.effective = set.inheritable = set.permitted &= static_cast<std::uint32_t>(wanted);
        wanted >>= 32;
    }
    require(syscall(SYS_capset, &header, sets.data()) == 0, "capabilities cannot be given up");
    return sets[0].permitted | std::uint64_t{sets[1].permitted} << 32;
}

/// The session's keyring outlasts a change of user. Where keyctl is barred, nothing can use it.
void give_up_keys() {
    // Linux 4.18's keyctl.h, which the portable Arm build would get, is not valid C++.
    constexpr long get_keyring_id = 0;
    constexpr long join_session_keyring = 1;
    constexpr long session_keyring = -3;
    require(syscall(SYS_keyctl, join_session_keyring, nullptr) >= 0 ||
                syscall(SYS_keyctl, get_keyring_id, session_keyring, 0) < 0,
            "the caller's keys cannot be given up");
}

/// Takes on another process's rights. It leaves its descriptors open, as take_over() closes all.
class Impersonation {
public:
    /// Opens all that lies in /proc, which the first steps put out of reach.
    explicit Impersonation(int id)
        : folder_(text::concat("/proc/", id, '/')),
          rights_(ProcessRights::of(id)),
          root_(open_its("root")),
          working_folder_(open_its("cwd")),
          own_label_(open("/proc/self/attr/current", O_RDWR)) {
        for (const char* name : {"cgroup", "ipc", "uts", "net", "pid", "mnt", "user"}) {
            const auto file = text::concat("ns/", name);
            if (exists(folder_ + file) && !is_same_file(folder_ + file, "/proc/self/" + file))
                namespaces_.push_back({name, open_its(file)});
        }
        has_other_root_ = !is_same_file(folder_ + "root", "/");
        has_other_pids_ = std::ranges::count(namespaces_, "pid", &Namespace::name) > 0;
    }

    /// Each step needs rights that the later ones give up.
    void take_over() {
        join_cgroups();
        give_up_keys();
        take_ids();
        enter_namespaces();
        take_label();
        take_limits();
        take_capabilities();
        close_descriptors_from(STDERR_FILENO + 1);
        // Only a child is in the new namespace of process ids, whose /proc knows no other.
        if (has_other_pids_) go_on_in_child();
        take_filters();
    }

private:
    struct Namespace {
        std::string name;
        int descriptor;
    };

    int open_its(const std::string& name) const {
        const int flags = name.starts_with("ns/") ? O_RDONLY : O_PATH;
        const int descriptor = open((folder_ + name).c_str(), flags);
        require(descriptor >= 0, folder_ + name + " cannot be opened");
        return descriptor;
    }

    void join_cgroups() const {
        // systemd stops a whole service when one of its processes is killed for memory.
        if (const auto& memory = rights_.memory; memory && memory->free < room_for_probes) {
            throw std::runtime_error(
                text::concat("its cgroup has only ", memory->free >> 20,
                             " MiB of memory left, and a test there could end it"));
        }
        // If the cgroup runs out all the same, the OOM killer must end us and not the process.
        if (!rights_.cgroups.empty())
            write_setting(open("/proc/self/oom_score_adj", O_WRONLY), "1000");
        for (const auto& file : rights_.cgroups) {
            const int members = open(file.c_str(), O_WRONLY);
            // A user may not move between sessions, and none of those confines its user.
            const bool is_of_own_user = geteuid() != 0 && text::contains(file, "/user.slice/");
            require((members >= 0 && write_setting(members, "0")) || is_of_own_user,
                    "its cgroup cannot be joined");
        }
    }

    void take_limits() const {
        for (std::size_t i = 0; i < rights_.limits.size(); ++i) {
            const auto resource = static_cast<decltype(RLIMIT_AS)>(i);
            rlimit own{};
            if (setrlimit(resource, &rights_.limits[i]) == 0 || getrlimit(resource, &own) != 0)
                continue;
            // The process's hard limit is higher than ours may be.
            own.rlim_cur = std::min(rights_.limits[i].rlim_cur, own.rlim_max);
            require(setrlimit(resource, &own) == 0, "its limits cannot be taken on");
        }
    }

    void take_ids() const {
        const auto& [user, group, groups] = rights_.identity;
        const auto own = Identity::current().other_groups;
        if (std::set(own.begin(), own.end()) != std::set(groups.begin(), groups.end()))
            require(setgroups(groups.size(), groups.data()) == 0, "its groups cannot be taken on");
        // The namespaces are yet to be entered, which takes capabilities.
        prctl(PR_SET_KEEPCAPS, 1L);
        require(setresgid(group, group, group) == 0 && setresuid(user, user, user) == 0,
                "its user and group cannot be taken on");
        keep_capabilities(all_capabilities);
    }

    /// Root must enter the other namespaces before a user namespace, and other users only can
    /// after.
    void enter_namespaces() const {
        auto refused = namespaces_;
        std::erase_if(refused, [](const auto& next) { return setns(next.descriptor, 0) == 0; });
        for (const auto& [name, descriptor] : refused)
            require(setns(descriptor, 0) == 0, "its " + name + " namespace cannot be entered");
        if (has_other_root_)
            require(fchdir(root_) == 0 && chroot(".") == 0, "its root folder cannot be entered");
        // A daemon may have lost the right to enter the folder that it is in.
        require(fchdir(working_folder_) == 0 || chdir("/") == 0, "no folder can be entered");
    }

    void take_label() const {
        if (rights_.label.empty()) return;
        // Only SELinux's labels have colons.
        const bool is_selinux = text::contains(rights_.label, ":");
        require(write_setting(own_label_, (is_selinux ? "" : "changeprofile ") + rights_.label),
                "its security label, " + rights_.label + ", cannot be taken on");
    }

    void take_capabilities() const {
        const auto kept = keep_capabilities(rights_.capabilities);
        for (long number = 0; number < 64; ++number) {
            if ((kept >> number & 1) != 0)
                prctl(PR_CAP_AMBIENT, long{PR_CAP_AMBIENT_RAISE}, number, 0L, 0L);
        }
        // Otherwise root would regain all capabilities in the next program, and a setuid one would
        // undo the ids. A driver that runs NVIDIA's setuid helper then sees only the nodes that
        // exist now.
        require(prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) == 0, "privileges cannot be given up");
        // The process must not trace this one, whose memory came from the caller.
        prctl(PR_SET_DUMPABLE, 0L);
        prctl(PR_SET_PDEATHSIG, long{SIGTERM});
    }

    static void go_on_in_child() {
        const pid_t child = fork();
        require(child >= 0, "no process can be started there");
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, long{SIGTERM});
            return;
        }
        int status = 0;
        waitpid(child, &status, 0);
        if (WIFSIGNALED(status)) raise(WTERMSIG(status));
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : 1);
    }

    void take_filters() {
        for (auto& filter : rights_.filters) {
            const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
            require(prctl(PR_SET_SECCOMP, long{SECCOMP_MODE_FILTER}, &program) == 0,
                    "its seccomp filter cannot be taken on");
        }
    }

    std::string folder_;
    ProcessRights rights_;
    int root_;
    int working_folder_;
    int own_label_;
    std::vector<Namespace> namespaces_;
    bool has_other_root_ = false;
    bool has_other_pids_ = false;
};

[[noreturn]] void work_in_place_of(int id, const std::function<void()>& work, int channel) {
    setsid();
    dup2(channel, STDERR_FILENO);
    dup2(channel, STDOUT_FILENO);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    try {
        Impersonation(id).take_over();
        // The parent waits only so long for this first output.
        write_error("\n");
        work();
    } catch (const std::exception& error) {
        write_error(text::concat('\n', error.what()));
        _exit(1);
    }
    _exit(0);
}

}  // namespace

Outcome<std::string> run_in_place_of(int id, const std::function<void()>& work,
                                     const std::function<void(const std::string&)>& on_output) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) return {.error = error_text()};
    const pid_t child = fork();
    if (child == 0) work_in_place_of(id, work, ends[1]);
    const auto fork_error = error_text();
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return {.error = fork_error};
    }

    // A child that joins a frozen cgroup is frozen too, and cannot be waited for.
    pollfd first_word{ends[0], POLLIN, 0};
    if (poll(&first_word, 1, takeover_milliseconds) == 0) {
        kill(child, SIGKILL);
        close(ends[0]);
        return {
            .error =
                "no test process starts in its context: its cgroup may be frozen, or a mount hung"};
    }

    std::string output;
    std::array<char, 1 << 16> chunk{};
    for (ssize_t count = 1; count != 0 && output.size() < longest_output;) {
        count = read(ends[0], chunk.data(), chunk.size());
        if (count < 0 && errno != EINTR) break;
        if (count > 0) on_output(output.append(chunk.data(), count));
    }
    close(ends[0]);

    int status = 0;
    if (waitpid(child, &status, 0) < 0) return {.error = error_text()};
    if (WIFSIGNALED(status))
        return {.error =
                    "the test process in its context died of " + signal_name(WTERMSIG(status))};
    if (WEXITSTATUS(status) != 0) return {.error = output.substr(output.rfind('\n') + 1)};
    return {std::move(output)};
}

}  // namespace anycl::os
