// A signal runs no destructor. So a handler removes the folder before the process dies, and where
// none can run, as for SIGKILL or a crash, a watcher process does so just afterwards.
#include "os/scratch_folder.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/accounts.hpp"
#include "os/paths.hpp"
#include "os/posix/blocked_signals.hpp"
#include "os/posix/hidden_process.hpp"
#include "os/posix/per_system.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// An owner that ends normally sends a byte through the socket. One that dies merely closes it.
void watch_owner(int socket, const char* folder) {
    // The output streams stay open, so that whoever reads them to the end finds the folder gone.
    dup2(socket, STDIN_FILENO);
    close_descriptors_from(STDERR_FILENO + 1);
    if (char byte = 0; read(STDIN_FILENO, &byte, 1) == 1) return;
    // The owner's children die a moment after it, and may write to the folder until then.
    constexpr timespec moment{.tv_sec = 0, .tv_nsec = 100'000'000};
    for (int tries = 0; tries < 20; ++tries) {
        remove_tree(AT_FDCWD, folder);
        nanosleep(&moment, nullptr);
        if (faccessat(AT_FDCWD, folder, F_OK, 0) != 0) return;
    }
}

/// An entry in a list that only grows, so that a handler can read it on any thread at any time.
struct HandledFolder {
    std::string path;
    pid_t owner = 0;
    const HandledFolder* older = nullptr;
};
constinit std::atomic<const HandledFolder*> handled_folders{nullptr};

void remove_folders_and_die(int number) {
    for (const HandledFolder* folder = handled_folders; folder; folder = folder->older) {
        // A forked child leaves its parent's folders alone.
        if (folder->owner == getpid()) remove_tree(AT_FDCWD, folder->path.c_str());
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
}

void remove_at_signal(const std::string& path) {
    // A container's first process would survive the signal, and go on without its folder.
    if (getpid() == 1) return;
    auto* folder = new HandledFolder{path, getpid(), handled_folders};
    while (!handled_folders.compare_exchange_weak(folder->older, folder)) {
    }
    for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
        struct sigaction present{};
        sigaction(number, nullptr, &present);
        if (present.sa_handler == SIG_DFL) std::signal(number, remove_folders_and_die);
    }
}

/// The name cannot come from mkdtemp(), because the watcher must exist before the folder does.
std::string unique_folder_name() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    return "anycl-" + text::checksum(text::concat(random_text(), ' ', getpid(), ' ', now));
}

}  // namespace

/// A process that removes the folder if its owner dies. If none can be started, there is none.
class ScratchFolder::Watcher {
public:
    explicit Watcher(const std::string& folder) {
        std::array<int, 2> ends{};
        if (!make_socket_pair(ends)) return;
        // An owner without standard streams would get their numbers, and then print to the socket.
        socket_ = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(ends[0]);
        if (socket_ >= 0)
            process_ = start_hidden_process([&] { watch_owner(ends[1], folder.c_str()); });
        close(ends[1]);
    }
    ~Watcher() {
        if (socket_ < 0) return;
        send(socket_, "", 1, MSG_NOSIGNAL);
        close(socket_);
        if (process_ > 0) reap_hidden_process(process_);
    }
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

private:
    int socket_ = -1;
    pid_t process_ = -1;
};

ScratchFolder::ScratchFolder() {
    const BlockedSignals until_handled;
    const auto environment = current_environment();
    for (const auto& place :
         {environment.get("TMPDIR"), std::string("/tmp"), std::string("/var/tmp"),
          std::string("/dev/shm"), environment.get("HOME")}) {
        if (!is_absolute(place) || !why_unwritable(place).empty()) continue;
        auto folder = join(place, unique_folder_name());
        auto watcher = std::make_unique<Watcher>(folder);
        if (mkdir(folder.c_str(), 0700) != 0) continue;
        remove_at_signal(folder);
        path_ = std::move(folder);
        watcher_ = std::move(watcher);
        return;
    }
}

ScratchFolder::~ScratchFolder() {
    if (!path_.empty()) remove_tree(AT_FDCWD, path_.c_str());
}

}  // namespace anycl::os
