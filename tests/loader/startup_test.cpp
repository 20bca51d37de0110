// CI also runs these tests under ThreadSanitizer.
#include <latch>
#include <thread>

#include "loader/client.hpp"
#include "os/self.hpp"

namespace anycl::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Startup, ThreadsThatRaceAllSeeEveryPlatform) {
    const Machine machine;
    machine.add("a", MockDriver().traces_to(machine.path("trace")).separate_device_table());
    machine.add("b", MockDriver().icd2());
    machine.add("c", MockDriver().fails("load", "crash"));
    machine.in_child([] {
        std::vector<std::string> seen(16);
        std::latch start(std::ssize(seen));
        std::vector<std::jthread> threads;
        threads.reserve(seen.size());
        for (std::string& names : seen) {
            threads.emplace_back([&start, &names] {
                start.arrive_and_wait();
                for (cl_platform_id platform : platforms())
                    names += name_of(first_device(platform));
            });
        }
        threads.clear();
        EXPECT_THAT(seen, Each("ab"));
    });
    EXPECT_THAT(text::split(read(machine.path("trace")), "\n"),
                ElementsAre("anycl-probe", "anycl-probe", "startup_tests"));
}

TEST(Startup, ADriverMayCallTheLoaderWhileItStarts) {
    for (const char* from : {"here", "thread"}) {
        const Machine machine;
        machine.add("a", MockDriver().calls_loader(from));
        machine.add("b");
        EXPECT_THAT(devices_on(machine), ElementsAre("a", "b")) << from;
    }
}

TEST(Startup, TheHostsEnvironmentIsUntouched) {
    const Machine machine;
    machine.add("a");
    machine.in_child([&machine] {
        ASSERT_EQ(platforms().size(), 1);
        EXPECT_EQ(os::current_environment().variables(), machine.environment.variables());
    });
}

TEST(Startup, ALibrarysLateDestructorMayStillCall) {
    Machine machine;
    if (sanitized) GTEST_SKIP() << "a sanitizer must be the first library";
    machine.add("a");
    // This library is loaded after the loader and does not depend on it, so it is finalised later.
    const auto late = machine.compile("late.so", R"(
        #include <stdio.h>
        int clGetDeviceIDs(void*, unsigned long, unsigned, void*, unsigned*), clReleaseDevice(void*);
        __attribute__((destructor)) static void late(void) {
            void* device = 0;
            int error = clGetDeviceIDs(0, 4, 1, &device, 0);
            printf("late %d %d\n", error, clReleaseDevice(device));
        })",
                                      {"-shared"});
    machine.environment.set("LD_PRELOAD", text::concat(loader_path, ':', late));
    EXPECT_THAT(devices_on(machine), ElementsAre("a", "late 0 0"));
}

}  // namespace
}  // namespace anycl::test
