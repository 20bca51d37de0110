// The line that a terminal gets when a program goes on without a GPU.
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A machine whose CPU works.
class LostGpu : public testing::Test {
protected:
    LostGpu() { machine.add("cpu", cpu()); }

    static MockDriver cpu() { return MockDriver().device("cpu", "Xeon"); }
    static MockDriver crasher() { return MockDriver().fails("load", "crash"); }

    /// Returns the lines that `program` writes to standard error, if that is a terminal.
    std::vector<std::string> terminal_lines(
        const std::function<void()>& program = platforms) const {
        const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        EXPECT_EQ(unlockpt(master), 0);
        const int terminal = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
        machine.in_child([&] {
            dup2(terminal, STDERR_FILENO);
            program();
        });
        close(terminal);
        std::string screen;
        for (char byte = 0; ::read(master, &byte, 1) == 1;) screen += byte;
        close(master);
        return text::split(screen, "\r\n");
    }

    template <typename... Parts>
    static auto one_line_with(const Parts&... parts) {
        return ElementsAre(AllOf(HasSubstr("`anycl doctor`"), HasSubstr(parts)...));
    }

    /// Runs `body` in a child, which must neither stop nor fail.
    static void in_forked_child(const std::function<void()>& body) {
        const pid_t child = fork();
        if (child == 0) {
            body();
            _exit(HasFailure() ? 1 : 0);
        }
        int status = -1;
        waitpid(child, &status, WUNTRACED);
        EXPECT_EQ(status, 0);
        if (WIFSTOPPED(status)) kill(child, SIGKILL);
    }

    static void start_another_loader(const std::string& path) {
        void* function = dlsym(dlopen(path.c_str(), RTLD_NOW), "clGetPlatformIDs");
        cl_uint count = 0;
        EXPECT_EQ(reinterpret_cast<decltype(&clGetPlatformIDs)>(function)(0, nullptr, &count),
                  CL_SUCCESS);
    }

    Machine machine;
};

TEST_F(LostGpu, ACrashIsReportedAlsoFromTheCache) {
    machine.add("libnvidia-opencl", crasher());
    for (int run = 0; run < 2; ++run)
        EXPECT_THAT(terminal_lines(), one_line_with("the NVIDIA driver", "crashes (SIGSEGV)"));
}

TEST_F(LostGpu, AHangIsReportedWithTheWayToWaitLonger) {
    machine.add("slow", MockDriver().fails("list", "hang"));
    machine.environment.set("ANYCL_PROBE_TIMEOUT", "2.5");
    EXPECT_THAT(terminal_lines(), one_line_with("slow.so hangs", "ANYCL_PROBE_TIMEOUT"));
}

TEST_F(LostGpu, SeveralDriversThatCannotLoadShareTheLine) {
    const auto needed = machine.compile("libneeded.so", "", {"-shared"});
    machine.add_manifest("a",
                         machine.compile("a.so", "", {"-shared", "-Wl,--no-as-needed", needed}));
    unlink(needed.c_str());
    for (const std::string name : {"b", "c", "d", "e"})
        machine.add_manifest(name, machine.path(name + ".so"));
    EXPECT_THAT(terminal_lines(),
                one_line_with("a.so cannot be loaded", "libneeded.so", "c.icd", "2 more"));
}

TEST_F(LostGpu, OfDriversDroppedInAConflictOnlyAGpusIsReported) {
    machine.add("a", MockDriver().conflicts_within("llvm"));
    machine.add("host", cpu().conflicts_within("llvm"));
    machine.add("idle", MockDriver().no_devices().conflicts_within("llvm"));
    EXPECT_THAT(terminal_lines(), IsEmpty());
    machine.add("b", MockDriver().conflicts_within("llvm"));
    EXPECT_THAT(terminal_lines(), one_line_with("b.so works alone, but beside"));
}

TEST_F(LostGpu, WhatCostsNoGpuIsNotReported) {
    machine.add("libpocl", crasher());
    machine.add("liboclgrind-rt-icd", crasher());
    machine.add("empty", MockDriver().no_devices());
    machine.add_manifest("twice", machine.add("libamdocl64"));
    machine.add_manifest("leftover", crasher().write(machine, "old/libamdocl64.so"));
    machine.add_manifest("32-bit", machine.path("libamdocl32.so"));
    EXPECT_THAT(terminal_lines(), IsEmpty());
}

TEST_F(LostGpu, ACopyWithoutDevicesDoesNotMakeUpForACrash) {
    machine.add("libamdocl64", MockDriver().no_devices());
    machine.add_manifest("new", crasher().write(machine, "new/libamdocl64.so"));
    EXPECT_THAT(terminal_lines(), one_line_with("new/libamdocl64.so crashes"));
}

TEST_F(LostGpu, NothingIsReportedIfTheProgramHasNoDeviceToGoOnWith) {
    machine.add("cpu", MockDriver().no_devices());
    machine.add("bad", crasher());
    EXPECT_THAT(terminal_lines(), IsEmpty());
}

TEST_F(LostGpu, APipeAChoiceOfDeviceOrTheVariableSilencesIt) {
    machine.add("bad", crasher());
    EXPECT_THAT(machine.run({lister}).errors, IsEmpty());
    machine.environment.set("ANYCL_DEVICES", "cpu");
    EXPECT_THAT(terminal_lines(), IsEmpty());
    machine.environment.unset("ANYCL_DEVICES").set("ANYCL_QUIET", "1");
    EXPECT_THAT(terminal_lines(), IsEmpty());
    machine.environment.set("ANYCL_QUIET", "0");
    EXPECT_THAT(terminal_lines(), Not(IsEmpty()));
}

TEST_F(LostGpu, ItsTextIsEscaped) {
    machine.add_manifest("two\nlines\x1b[2J", machine.path("gone.so"));
    EXPECT_THAT(terminal_lines(), one_line_with(R"(two\x0alines\x1b[2J)"));
}

TEST_F(LostGpu, NeitherASecondCopyOfAnyclNorAForkedChildRepeatsIt) {
    machine.add_manifest("bad", machine.path("gone.so"));
    const auto second = machine.copy(loader_path, "copy/libOpenCL.so.1");
    const auto program = [&] {
        platforms();
        in_forked_child([&] { start_another_loader(second); });
        start_another_loader(second);
    };
    EXPECT_THAT(terminal_lines(program), one_line_with("gone.so"));
}

TEST_F(LostGpu, ABackgroundJobIsNotStoppedAndKeepsItsMaskAndErrno) {
    machine.add("bad", crasher());
    const auto job = [] {
        setpgid(0, 0);
        std::signal(SIGTTOU, SIG_DFL);
        errno = EDOM;
        platforms();
        EXPECT_EQ(errno, EDOM);
        sigset_t mask;
        pthread_sigmask(SIG_BLOCK, nullptr, &mask);
        EXPECT_FALSE(sigismember(&mask, SIGTTOU));
    };
    const auto shell = [&] {
        setsid();
        ASSERT_EQ(ioctl(STDERR_FILENO, TIOCSCTTY, 0), 0);
        termios modes{};
        tcgetattr(STDERR_FILENO, &modes);
        modes.c_lflag |= TOSTOP;
        ASSERT_EQ(tcsetattr(STDERR_FILENO, TCSANOW, &modes), 0);
        in_forked_child(job);
    };
    EXPECT_THAT(terminal_lines(shell), one_line_with("bad.so crashes"));
}

}  // namespace
}  // namespace anycl::test
