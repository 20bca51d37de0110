// Nothing that a process has started or made outlives the signal that ends it.
#include <csignal>
#include <functional>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "os/scratch_folder.hpp"
#include "os/self.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Runs `body` in a child that leads a process group, as a shell's job does.
pid_t start_job(const std::function<void()>& body) {
    const pid_t job = fork();
    if (job != 0) return job;
    setpgid(0, 0);
    // A test runner may have been started with these signals ignored.
    for (const int number : {SIGHUP, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
    body();
    _exit(0);
}

int signal_that_ended(pid_t job) {
    int status = 0;
    waitpid(job, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

/// A FIFO, whose stream ends when the last process that writes to it has died.
class Fifo {
public:
    explicit Fifo(const std::string& path) {
        mkfifo(path.c_str(), 0600);
        reader_ = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    }
    ~Fifo() { close(reader_); }
    Fifo(const Fifo&) = delete;
    Fifo& operator=(const Fifo&) = delete;

    /// Waits for the next write, and returns an empty string at the end of the stream.
    std::string next() const {
        pollfd watched{reader_, POLLIN, 0};
        if (poll(&watched, 1, 60'000) != 1) return "a writer is still alive";
        std::string bytes(4096, '\0');
        bytes.resize(std::max<ssize_t>(read(reader_, bytes.data(), bytes.size()), 0));
        return bytes;
    }

private:
    int reader_ = -1;
};

/// A program whose helper hangs, and has a child of its own.
class HungHelper : public testing::Test {
protected:
    void SetUp() override {
        // The supervisor is ready once it sleeps, waiting for the helper.
        const auto script =
            text::concat("exec 3>", box.path("fifo"), "; sleep 100 & ",
                         "until grep -q '^State:.S' /proc/$PPID/status; do sleep 0.01; done; ",
                         "printf $PPID >&3; wait");
        program = start_job(
            [&] { run({{"/bin/sh", "-c", script}, current_environment(), Seconds(100)}); });
        supervisor = text::parse<pid_t>(fifo.next()).value_or(0);
        ASSERT_GT(supervisor, 1);
    }
    void TearDown() override {
        kill(program, SIGKILL);
        waitpid(program, nullptr, 0);
    }

    test::Sandbox box;
    Fifo fifo{box.path("fifo")};
    pid_t program = 0;
    pid_t supervisor = 0;
};

TEST_F(HungHelper, DiesWithTheProgram) {
    kill(program, SIGKILL);
    EXPECT_EQ(fifo.next(), "");
}

TEST_F(HungHelper, DiesWithTheProgramsGroup) {
    kill(-program, SIGKILL);
    EXPECT_EQ(fifo.next(), "");
}

TEST_F(HungHelper, DiesWithTheSupervisorWhileTheProgramCannotAct) {
    kill(program, SIGSTOP);
    kill(supervisor, SIGKILL);
    EXPECT_EQ(fifo.next(), "");
}

TEST(Scratch, TakesItsWatcherWithIt) {
    {
        const ScratchFolder scratch;
        ASSERT_EQ(write_file(join(scratch.path(), "file"), ""), "");
    }
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG | __WALL), -1) << "the watcher is still there";
}

TEST(Scratch, GoesWhenASignalEndsItsOwnersGroup) {
    for (const int number : {SIGHUP, SIGINT, SIGTERM, SIGKILL}) {
        const test::Sandbox box;
        const auto place = box.folder("scratch");
        const Fifo fifo(box.path("fifo"));
        const pid_t owner = start_job([&] {
            setenv("TMPDIR", place.c_str(), 1);
            dup2(open(box.path("fifo").c_str(), O_WRONLY), STDERR_FILENO);
            const ScratchFolder scratch;
            make_own_folders(join(scratch.path(), "a/b"));
            write_error(parent(scratch.path()));
            sleep(100);
        });
        EXPECT_EQ(fifo.next(), place);
        kill(-owner, number);
        EXPECT_EQ(signal_that_ended(owner), number);
        // Only after SIGKILL does the folder outlast its owner, until the watcher has ended.
        if (number == SIGKILL) {
            EXPECT_EQ(fifo.next(), "");
        }
        EXPECT_THAT(list_folder(place).value, IsEmpty()) << signal_name(number);
    }
}

TEST(Scratch, StaysWhenASignalEndsAForkedChild) {
    const pid_t owner = start_job([] {
        const ScratchFolder scratch;
        const pid_t child = fork();
        if (child == 0) std::raise(SIGTERM);
        if (signal_that_ended(child) == SIGTERM && exists(scratch.path())) std::raise(SIGINT);
    });
    EXPECT_EQ(signal_that_ended(owner), SIGINT);
}

TEST(Files, ASignalWaitsUntilTheTemporaryFileIsGone) {
    const test::Sandbox box;
    const auto folder = box.folder("out");
    const pid_t writer = start_job([&] {
        // The kernel sends SIGIO as soon as a file appears in the folder.
        const int events = inotify_init();
        inotify_add_watch(events, folder.c_str(), IN_CREATE);
        fcntl(events, F_SETOWN, getpid());
        fcntl(events, F_SETFL, O_ASYNC);
        write_error(write_file(join(folder, "file"), "text"));
    });
    EXPECT_EQ(signal_that_ended(writer), SIGIO);
    EXPECT_THAT(list_folder(folder).value, ElementsAre("file"));
}

}  // namespace
}  // namespace anycl::os
