#include "os/process.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/child_monitor.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/posix/errors.hpp"
#include "os/posix/exec_limits.hpp"
#include "os/posix/hidden_process.hpp"
#include "os/posix/per_system.hpp"
#include "os/posix/string_array.hpp"
#include "os/posix/supervisor.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using End = Completion::End;

class Pipe {
public:
    Pipe() {
        std::array<int, 2> ends{};
        if (!make_pipe(ends)) return;
        // A host without standard streams would get those numbers, which the supervisor needs.
        reader = fcntl(ends[0], F_DUPFD_CLOEXEC, 4);
        writer = fcntl(ends[1], F_DUPFD_CLOEXEC, 4);
        close(ends[0]);
        close(ends[1]);
        fcntl(reader, F_SETFL, O_NONBLOCK);
    }
    ~Pipe() {
        release(reader);
        release(writer);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    bool is_open() const { return reader >= 0 && writer >= 0; }

    /// Returns the bytes that have arrived, up to a pipe's capacity. Closes the reader at the end
    /// of the stream.
    std::string take() {
        if (reader < 0) return {};
        std::string bytes(64 << 10, '\0');
        const auto count = read(reader, bytes.data(), bytes.size());
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) release(reader);
        bytes.resize(std::max<ssize_t>(count, 0));
        return bytes;
    }

    static void release(int& descriptor) {
        if (descriptor >= 0) close(descriptor);
        descriptor = -1;
    }

    int reader = -1;
    int writer = -1;
};

class Child : public MonitoredChild {
public:
    explicit Child(const Command& command) : MonitoredChild(command) {
        const StringArray arguments(command.arguments);
        const StringArray environment(passable_variables(command));
        if (output_.is_open() && errors_.is_open() && report_.is_open()) {
            supervisor_ = start_supervisor({arguments.get(),
                                            environment.get(),
                                            {output_.writer, errors_.writer, report_.writer}});
        }
        if (supervisor_ < 0) completion.errors = error_text();
        for (Pipe* pipe : {&output_, &errors_, &report_}) Pipe::release(pipe->writer);
    }
    ~Child() {
        if (!is_running()) return;
        kill(supervisor_, SIGTERM);
        reap_hidden_process(supervisor_);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    bool is_running() const { return supervisor_ > 0; }

    void watch(std::vector<pollfd>& watched) const {
        for (const Pipe* pipe : {&output_, &errors_, &report_}) {
            if (pipe->reader >= 0) watched.push_back({pipe->reader, POLLIN, 0});
        }
    }

    /// The report marks the end. The end of the output cannot, as a grandchild may keep that open.
    void advance(Seconds elapsed) {
        const auto report = report_.take();
        collect(output_.take(), errors_.take(), elapsed);
        if (!report.empty() || report_.reader < 0) {
            finish(report);
        } else if (!overdue_ && is_out_of_time()) {
            overdue_ = true;
            kill(supervisor_, SIGTERM);
        }
    }

private:
    void finish(const std::string& bytes) {
        SupervisorReport report{.wait_status = SIGKILL};
        if (bytes.size() == sizeof report) std::memcpy(&report, bytes.data(), sizeof report);
        reap_hidden_process(supervisor_);
        supervisor_ = -1;
        if (report.start_error != 0) {
            completion.errors = error_text(report.start_error);
        } else if (WIFEXITED(report.wait_status)) {
            completion.end = End::exited;
            completion.code = WEXITSTATUS(report.wait_status);
        } else {
            completion.code = WTERMSIG(report.wait_status);
            completion.end =
                overdue_ && completion.code == SIGKILL ? End::timed_out : End::signalled;
        }
    }

    Pipe output_;
    Pipe errors_;
    Pipe report_;
    pid_t supervisor_ = -1;
    bool overdue_ = false;
};

}  // namespace

std::vector<Completion> run_all(const std::vector<Command>& commands) {
    return monitor_children<Child>(commands, [](const std::vector<Child*>& running) {
        constexpr int tick_ms = 25;
        std::vector<pollfd> watched;
        for (const Child* child : running) child->watch(watched);
        poll(watched.data(), static_cast<nfds_t>(watched.size()), tick_ms);
    });
}

std::string signal_name(int number) {
    constexpr std::pair<int, const char*> names[] = {
        {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
        {SIGHUP, "SIGHUP"},   {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"},
        {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"}, {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},
        {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGUSR1, "SIGUSR1"}, {SIGUSR2, "SIGUSR2"},
        {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}, {SIGCHLD, "SIGCHLD"}};
    for (const auto& [known, name] : names) {
        if (known == number) return name;
    }
    return text::concat("signal ", number);
}

std::string find_program(const std::string& name, const Environment& environment) {
    if (!is_bare_name(name)) return exists(name) ? name : std::string();
    const auto folders = environment.has("PATH") ? environment.get("PATH") : "/bin:/usr/bin";
    for (const auto& folder : text::split(folders, list_separator)) {
        if (auto path = join(folder, name); is_executable(path)) return path;
    }
    return {};
}

}  // namespace anycl::os
