#include "cli/run_on_macos.hpp"

#include "doctor/mac_tree.hpp"

namespace anycl::test {
namespace {

class RunOnMacos : public MacTree {
protected:
    void SetUp() override {
        constexpr std::string_view mark_of_anycl("\0ANYCL_DEVICES\0", 15);
        write("anycl/libOpenCL.1.dylib", read(other_loader).append(mark_of_anycl));
        host.environment.set("DYLD_LIBRARY_PATH", "/anycl").set("PATH", path("opt/bin"));
    }

    /// Returns "refused: OBSTACLE", "started: OBSTACLE", or "" if nothing is in the way.
    std::string outcome_of(const std::string& program) const {
        const auto plan = cli::plan_macos_run({program}, host, system);
        return plan.obstacle.empty()
                   ? ""
                   : (plan.is_refused ? "refused: " : "started: ") + plan.obstacle;
    }

    static auto is(const char* verdict, const char* reason, const char* fix) {
        return testing::AllOf(testing::StartsWith(verdict), testing::HasSubstr(reason),
                              testing::HasSubstr(std::string("fix: ") + fix));
    }

    const std::string other_loader = loader("opt/lib/libOpenCL.1.dylib");
};

TEST_F(RunOnMacos, ALoaderIsReplacedByItsFileName) {
    EXPECT_EQ(outcome_of(user_of(other_loader, "app")), "");
    EXPECT_EQ(outcome_of(Macho{}.build(*this, "plain")), "");
    EXPECT_EQ(outcome_of("absent"), "");
    EXPECT_THAT(outcome_of(user_of(loader("opt/lib/libOpenCL.1.2.dylib"), "odd")),
                is("refused", "by another name",
                   "mkdir -p ~/.anycl-lib && ln -sf /anycl/libOpenCL.1.dylib"));
}

TEST_F(RunOnMacos, AFolderWithoutTheUnversionedNameGetsALinkElsewhere) {
    const auto app = user_of(loader("opt/lib/libOpenCL.dylib"), "app");
    host.root.clear();
    host.environment.set("ANYCL_CACHE_DIR", path("cache"));
    for (int run = 0; run < 2; ++run) {
        host.environment.set("DYLD_LIBRARY_PATH", path("anycl"));
        EXPECT_THAT(outcome_of(app), is("refused", "by another name", "mkdir"));
        cli::put_loader_on_dyld_path(path("anycl"), host.environment);
        EXPECT_EQ(outcome_of(app), "");
    }
    EXPECT_FALSE(os::exists(path("anycl/libOpenCL.dylib")));
}

TEST_F(RunOnMacos, TheFrameworkCannotBeRedirected) {
    EXPECT_THAT(outcome_of(user_of(framework(), "app")),
                is("refused", "Apple's OpenCL framework", "brew install opencl-icd-loader"));
}

TEST_F(RunOnMacos, AnotherArchitectureNeedsItsOwnAnycl) {
    const auto app = user_of(loader("intel/libOpenCL.1.dylib", "x86_64"), "app", "x86_64");
    EXPECT_THAT(outcome_of(app), is("refused", "is for x86-64", "anycl-macos-x86_64 run -- "));
}

TEST_F(RunOnMacos, AProtectedProgramLosesTheVariable) {
    const auto shell = Macho{}.build(*this, "bin/sh");
    EXPECT_THAT(outcome_of(executable("job", "#!" + shell + '\n')),
                is("started", "bin/sh is under System Integrity Protection", "put `anycl run --`"));

    const auto app = user_of(other_loader, "app");
    ASSERT_TRUE(run({"chmod", "u+s", app}).succeeded());
    EXPECT_THAT(outcome_of(app), is("refused", "setuid", "use a build"));

    constexpr std::uint32_t hardened = 0x10000;
    const auto signed_with = [this](const char* entitlements) {
        return executable(
            "signed", MachoBytes(MachoBytes::program).signature(hardened, entitlements).bytes());
    };
    EXPECT_THAT(outcome_of(signed_with("")), is("started", "hardened runtime", ""));
    EXPECT_EQ(outcome_of(signed_with(
                  "<key>com.apple.security.cs.allow-dyld-environment-variables</key><true/>")),
              "");
}

TEST_F(RunOnMacos, AScriptsInterpreterIsStartedWithoutEnv) {
    user_of(other_loader, "opt/bin/lua");
    const auto script = executable("job", "#!/usr/bin/env lua -W\n");
    const auto plan = cli::plan_macos_run({script, "input"}, host, system);
    EXPECT_THAT(plan.arguments, testing::ElementsAre("lua", "-W", script, "input"));
    EXPECT_EQ(plan.obstacle, "");
    EXPECT_THAT(outcome_of(executable("job", "#!/usr/bin/env -S A=1 lua\n")),
                is("refused", "/usr/bin/env is under", "anycl run -- "));
}

}  // namespace
}  // namespace anycl::test
