#include "os/process.hpp"

#include <csignal>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/self.hpp"
#include "os/system.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using End = Completion::End;

Command shell(const std::string& script) {
    return {{"/bin/sh", "-c", script}, current_environment()};
}

TEST(Process, ReportsOutputAndStatus) {
    const auto result = run(shell("echo out; echo err >&2; exit 7"));
    EXPECT_EQ(result.end, End::exited);
    EXPECT_EQ(result.code, 7);
    EXPECT_EQ(result.output, "out\n");
    EXPECT_EQ(result.errors, "err\n");
}

TEST(Process, ReportsASignal) {
    const auto result = run(shell("kill -USR1 $$"));
    EXPECT_EQ(result.end, End::signalled);
    EXPECT_EQ(signal_name(result.code), "SIGUSR1");
}

TEST(Process, AMissingProgramDoesNotStart) {
    const auto result = run({{"/no/such/program"}});
    EXPECT_EQ(result.end, End::not_started);
    EXPECT_THAT(result.errors, testing::HasSubstr("No such file"));
}

TEST(Process, ATimeoutEndsAChildThatIgnoresSignalsAndFloods) {
    auto command = shell("trap '' TERM INT; yes >&2");
    command.timeout = Seconds(0.3);
    const auto result = run(command);
    EXPECT_EQ(result.end, End::timed_out);
    EXPECT_LE(result.errors.size(), 1 << 20);
}

TEST(Process, AGrandchildThatKeepsTheOutputOpenIsNotAwaited) {
    EXPECT_TRUE(run(shell("sleep 1000 & echo done")).succeeded());
}

TEST(Process, CommandsRunSideBySide) {
    const test::Sandbox box;
    const auto fifo = box.path("fifo");
    ASSERT_TRUE(box.run({"mkfifo", fifo}).succeeded());
    EXPECT_EQ(run_all({shell("cat " + fifo), shell("echo met > " + fifo)})[0].output, "met\n");
}

TEST(Process, OnlyAVariableThatIsTooLongToPassIsLeftOut) {
    if (!is_linux()) GTEST_SKIP() << "only Linux limits a single variable";
    const std::size_t limit = 32 * sysconf(_SC_PAGESIZE);
    auto command = shell("echo ${#A} ${#B}");
    command.environment.set("A", std::string(limit - 3, 'x')).set("B", std::string(limit - 2, 'x'));
    EXPECT_EQ(run(command).output, text::concat(limit - 3, " 0\n"));
}

TEST(Process, OfTooManyVariablesTheShortAndTheEssentialArePassed) {
    auto command = shell("echo $SHORT ${#OCL_LONG}");
    command.environment.set("SHORT", "kept").set("OCL_LONG", std::string(2000, 'x'));
    for (int i = 0; i < 7000; ++i)
        command.environment.set(text::concat("FILLER_", i), std::string(1000, 'x'));
    EXPECT_EQ(run(command).output, "kept 2000\n");
}

volatile std::sig_atomic_t child_signals = 0;

TEST(Process, TheHostGetsNoSignalAndHasNoChild) {
    if (!is_linux()) GTEST_SKIP() << "only Linux can hide a child";
    const auto before = std::signal(SIGCHLD, [](int) { child_signals = 1; });
    auto command = shell("echo started; sleep 0.1");
    command.on_output = [](const std::string&) {
        EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
        return false;
    };
    EXPECT_TRUE(run(command).succeeded());
    EXPECT_EQ(child_signals, 0);
    std::signal(SIGCHLD, before);
}

TEST(Process, TheStatusSurvivesAHostThatIgnoresChildren) {
    const auto before = std::signal(SIGCHLD, SIG_IGN);
    EXPECT_EQ(run(shell("exit 3")).code, 3);
    std::signal(SIGCHLD, before);
}

TEST(Process, TheHostsDescriptorsStayWithTheHost) {
    const int descriptor = open("/dev/null", O_RDONLY);
    EXPECT_TRUE(run(shell(text::concat("test ! -e /dev/fd/", descriptor))).succeeded());
    close(descriptor);
}

}  // namespace
}  // namespace anycl::os
