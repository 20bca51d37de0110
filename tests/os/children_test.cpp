// What each POSIX system promises of children. On Linux these run on os/macos's code as well.
#include <csignal>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/process.hpp"
#include "os/self.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

Attendance attended(const std::string& script, const std::function<void()>& meanwhile = [] {}) {
    return run_attended({"sh", "-c", script}, current_environment().set("GIVEN", "5"), {},
                        [&](std::int64_t) {
                            meanwhile();
                            return Seconds(0.01);
                        });
}

TEST(Children, NoneIsLeftToReap) {
    Command hanging{{"/bin/sleep", "100"}, {}, Seconds(0.1)};
    const auto results = run_all({{{"/bin/sh", "-c", ":"}}, hanging, {{"/no/such/program"}}});
    EXPECT_EQ(results[1].end, Completion::End::timed_out);
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(Children, TheStatusSurvivesAHostThatReapsEveryChild) {
    const auto before = std::signal(SIGCHLD, [](int) { waitpid(-1, nullptr, WNOHANG); });
    EXPECT_EQ(run({{"/bin/sh", "-c", "exit 3"}}).code, 3);
    std::signal(SIGCHLD, before);
}

TEST(Children, TheyDieWithAHostThatIsKilled) {
    const test::Sandbox box;
    const auto fifo = box.path("fifo");
    ASSERT_TRUE(box.run({"mkfifo", fifo}).succeeded());
    const pid_t host = fork();
    if (host == 0) {
        run({{"/bin/sh", "-c", "exec 3>" + fifo + "; sleep 1000 & echo >&3; wait"},
             current_environment()});
        _exit(0);
    }
    const int reader = open(fifo.c_str(), O_RDONLY);
    char byte = 0;
    EXPECT_EQ(read(reader, &byte, 1), 1);
    kill(host, SIGKILL);
    waitpid(host, nullptr, 0);
    // The stream ends when the shell and its child have both died.
    EXPECT_EQ(read(reader, &byte, 1), 0);
    close(reader);
}

TEST(Children, AnAttendedOneGetsItsVariablesAndReportsItsEnd) {
    EXPECT_EQ(attended("exit $GIVEN").completion.code, 5);
    EXPECT_TRUE(run_attended({"no-such-program"}, {}, {}, {}).failure.not_found);
}

TEST(Children, AnAttendedOneGetsTheSignalThatWasSentToItsParent) {
    const auto result = attended("exec sleep 100", [] { kill(getpid(), SIGTERM); }).completion;
    EXPECT_EQ(result.end, Completion::End::signalled);
    EXPECT_EQ(result.code, SIGTERM);
}

}  // namespace
}  // namespace anycl::os
