// The part of os/macos that only a Mac can run.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/library.hpp"
#include "os/library_file.hpp"
#include "os/library_search.hpp"
#include "os/limits.hpp"
#include "os/macos_setup.hpp"
#include "os/notice.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "os/shared_file.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using State = LibraryFile::State;

TEST(Macos, TheSetupIsWhatTheSystemsCommandsSay) {
    const test::Sandbox box;
    EXPECT_EQ(macos_setup().version, text::trim(box.run({"sw_vers", "-productVersion"}).output));
    EXPECT_EQ(macos_setup().is_apple_silicon,
              box.run({"arch", "-arm64", "/usr/bin/true"}).succeeded());
    EXPECT_EQ(is_translated(getpid()), is_translated());
    EXPECT_GT(boot_id().size(), 36);
    EXPECT_FALSE(is_privileged());
    EXPECT_THAT(tight_limits(), testing::IsEmpty());
}

TEST(Macos, TheFrameworkIsLoadableAndItsCodeIsFoundInTheSharedCache) {
    const std::string framework = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
    EXPECT_EQ(inspect_library(framework).state, State::loadable);
    EXPECT_EQ(inspect_library(framework + "-absent").state, State::invalid);
    const void* function = Library::open(framework).value.symbol("clGetPlatformIDs");
    const auto modules = loaded_modules();
    const Module* owner = module_of(modules, function);
    ASSERT_NE(owner, nullptr);
    EXPECT_EQ(file_name(owner->path), "OpenCL");
    EXPECT_TRUE(owner->holds_code(function));
}

TEST(Macos, TheProgramKnowsItself) {
    const auto modules = loaded_modules();
    const Module* own = module_of(modules, reinterpret_cast<const void*>(&own_module_path));
    ASSERT_NE(own, nullptr);
    EXPECT_EQ(own->path, "");
    EXPECT_EQ(own_module_path(), real_path(program_path()));
    EXPECT_FALSE(LibrarySearch::current().system_folders.empty());
}

TEST(Macos, ALibraryOfApplesLinkerIsInspectedAndLoaded) {
    const test::Sandbox box;
    const auto path = box.compile("libx.dylib", "int answer = 42;",
                                  {"-shared", "-arch", "arm64", "-arch", "x86_64"});
    EXPECT_EQ(inspect_library(path).soname, "libx.dylib");
    EXPECT_TRUE(mentions_symbol(path, "answer"));
    EXPECT_TRUE(Library::open(path));
}

TEST(Macos, AClaimSucceedsOnce) {
    EXPECT_TRUE(claim_once("a"));
    EXPECT_FALSE(claim_once("a"));
    EXPECT_TRUE(claim_once("b"));
}

TEST(Macos, ASharedFileIsAbandonedOnlyWithItsCreator) {
    const test::Sandbox box;
    std::optional<SharedFile> creator(std::in_place, box.path("f"), 64, SharedFile::Mode::create);
    const SharedFile reader(box.path("f"), 64, SharedFile::Mode::open);
    EXPECT_FALSE(reader.is_abandoned());
    creator.reset();
    EXPECT_TRUE(reader.is_abandoned());
}

TEST(Macos, TheExitHandlerRunsBeforeThoseOfLaterLibraries) {
    const pid_t child = fork();
    if (child == 0) {
        before_exit([] { _exit(1); });
        std::atexit([] { _exit(2); });
        std::exit(3);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(WEXITSTATUS(status), 1);
}

}  // namespace
}  // namespace anycl::os
