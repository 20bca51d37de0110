// When DeviceState::program_if_ready() builds a program, and what a user sees of a long wait.
#include <thread>

#include <fcntl.h>
#include <unistd.h>

#include "array/device/compiler_wait.hpp"
#include "array/device/state.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

struct PostponedBuilds : testing::Test {
    Placement placement{queue_with_variant("cpu")};
    engine::DeviceState& device_state = engine::device_state_of(placement);
    const engine::Tuning& tuning = device_state.traits.tuning;
    std::string source = "kernel void postponed() {}";
    int sources_made = 0;

    PostponedBuilds() { device_state.eager_builds = 0; }

    bool is_ready(std::int64_t work) {
        const engine::CacheKey key(testing::UnitTest::GetInstance()->current_test_info()->name());
        return device_state.program_if_ready(key, work, [&] {
            ++sources_made;
            return engine::ProgramSource{source, {"postponed"}};
        }) != nullptr;
    }

    /// Makes the launches that come before the one which brings the work up to `total`.
    std::int64_t approach(std::int64_t total) {
        std::int64_t ready = 0;
        for (std::int64_t launch = 1; launch < total / tuning.work_of_launch; ++launch)
            ready += is_ready(0);
        return ready;
    }
};

TEST_F(PostponedBuilds, BuildAtOnceForLargeWork) { EXPECT_TRUE(is_ready(tuning.large_work)); }

TEST_F(PostponedBuilds, BuildAtOnceIfTurnedOff) {
    device_state.eager_builds = engine::DeviceState::all_builds;
    EXPECT_TRUE(is_ready(1));
}

TEST_F(PostponedBuilds, BeginAfterTheEagerOnes) {
    device_state.eager_builds = 1;
    EXPECT_TRUE(is_ready(1));
    const auto make_source = [] {
        return engine::ProgramSource{"kernel void next() {}", {"next"}};
    };
    EXPECT_FALSE(device_state.program_if_ready(engine::CacheKey("next"), 1, make_source));
}

TEST_F(PostponedBuilds, StartInTheBackgroundOnceTheWorkAddsUp) {
    EXPECT_EQ(approach(tuning.work_before_build), 0);
    // The first source only served to look for the program on disk.
    EXPECT_EQ(sources_made, 1);
    // These calls add too little work to make the caller wait, however long the build takes.
    for (int call = 0; call < 6000 && !is_ready(0); ++call)
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    EXPECT_TRUE(is_ready(0));
    EXPECT_EQ(sources_made, 2);
}

TEST_F(PostponedBuilds, AreAwaitedAfterMoreWork) {
    approach(tuning.work_before_wait);
    EXPECT_TRUE(is_ready(0));
}

TEST_F(PostponedBuilds, ReportAFailureOnceAndKeepTheFallback) {
    source = "kernel void postponed() { undeclared_name; }";
    testing::internal::CaptureStderr();
    EXPECT_EQ(approach(tuning.work_before_wait), 0);
    EXPECT_FALSE(is_ready(0));
    EXPECT_THAT(testing::internal::GetCapturedStderr(),
                testing::AllOf(testing::HasSubstr("could not be built"),
                               testing::HasSubstr("undeclared_name")));
    testing::internal::CaptureStderr();
    EXPECT_FALSE(is_ready(tuning.large_work));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

/// Waits for a compiler that only sleeps, and exits with the number of lines on standard error.
[[noreturn]] void count_notices(bool on_terminal, int waits, std::chrono::milliseconds pause) {
    int ends[2] = {};
    if (on_terminal) {
        ends[0] = posix_openpt(O_RDWR | O_NOCTTY);
        if (grantpt(ends[0]) != 0 || unlockpt(ends[0]) != 0) std::abort();
        ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY);
    } else if (pipe(ends) != 0) {
        std::abort();
    }
    dup2(ends[1], STDERR_FILENO);
    for (int i = 0; i < waits; ++i)
        engine::wait_for_compiler([&] { std::this_thread::sleep_for(pause); });
    close(ends[1]);
    close(STDERR_FILENO);
    int lines = 0;
    for (char letter = 0; read(ends[0], &letter, 1) == 1;) lines += letter == '\n';
    _exit(lines);
}

TEST(CompilerNotice, ComesOnceAndOnlyOnATerminal) {
    // Each child must be a new process, which has not yet shown the notice.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    constexpr std::chrono::milliseconds pause(300);
    EXPECT_EXIT(count_notices(true, 6, pause), testing::ExitedWithCode(1), "");
    EXPECT_EXIT(count_notices(true, 1, {}), testing::ExitedWithCode(0), "");
    EXPECT_EXIT(count_notices(false, 4, pause), testing::ExitedWithCode(0), "");
    EXPECT_EXIT((setenv("ANYCL_QUIET", "1", 1), count_notices(true, 4, pause)),
                testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace anycl::test
