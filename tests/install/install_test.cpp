#include <filesystem>

#include <gmock/gmock.h>

#include "mock/machine.hpp"

namespace anycl::test {
namespace {

using testing::HasSubstr;

TEST(Install, AMovedTreeServesTheCommandTheLoaderAndACMakeProject) {
    if (sanitized) GTEST_SKIP() << "other programs cannot link a sanitized library";
    const Machine machine;
    machine.add_manifest("pocl", "libpocl.so.2");
    machine.add("bad", MockDriver().fails("load", "crash"));
    ASSERT_TRUE(
        machine.run({ANYCL_CMAKE, "--install", ANYCL_BUILD_DIR, "--prefix", machine.path("first")})
            .succeeded());
    const auto tree = machine.path("moved here");
    std::filesystem::rename(machine.path("first"), tree);

    EXPECT_THAT(machine.run({tree + "/bin/anycl", "doctor"}).output, HasSubstr("driver-crash"));
    EXPECT_THAT(machine.run({tree + "/bin/anycl", "run", "clinfo", "-l"}).output,
                HasSubstr("Portable"));
    EXPECT_TRUE(std::filesystem::equivalent(tree + "/lib/anycl/libOpenCL.so",
                                            tree + "/lib/anycl/libOpenCL.so.1"));

    machine.write("user/CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.20)
        project(user CXX)
        find_package(anycl 0.1 REQUIRED)
        add_executable(user )" ANYCL_SOURCE_DIR R"(/examples/copy.cpp)
        target_link_libraries(user anycl::anycl))");
    const auto build = machine.path("user/build");
    machine.run({ANYCL_CMAKE, "-GNinja", "-S", machine.path("user"), "-B", build,
                 "-DCMAKE_PREFIX_PATH=" + tree});
    const auto built = machine.run({ANYCL_CMAKE, "--build", build});
    ASSERT_TRUE(built.succeeded()) << testing::PrintToString(built);
    EXPECT_TRUE(machine.run({build + "/user"}).succeeded());

    for (const auto& file : {tree + "/bin/anycl", tree + "/lib/libanycl.so"}) {
        EXPECT_THAT(machine.run({"patchelf", "--print-needed", file}).output,
                    testing::Not(HasSubstr("OpenCL")));
        EXPECT_THAT(machine.run({"nm", "-D", file}).output,
                    testing::Not(testing::ContainsRegex(" cl[A-Z]")));
    }
}

}  // namespace
}  // namespace anycl::test
