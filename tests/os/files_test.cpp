#include "os/files.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/paths.hpp"
#include "os/scratch_folder.hpp"
#include "os/self.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Paths, EdgesBehaveAsInAShell) {
    EXPECT_EQ(parent("/a/b/"), "/a");
    EXPECT_EQ(parent("/a"), "/");
    EXPECT_EQ(parent("a"), ".");
    EXPECT_EQ(file_name("/a/b/"), "b");
    EXPECT_EQ(join("/a", "/b"), "/b");
    EXPECT_TRUE(is_within("/opt/conda/lib", "/opt/conda"));
    EXPECT_FALSE(is_within("/opt/conda2", "/opt/conda"));
}

TEST(Files, ReadingNamesTheObstacle) {
    const test::Sandbox box;
    ASSERT_EQ(mkfifo(box.path("fifo").c_str(), 0600), 0);
    EXPECT_EQ(read_file(box.path("fifo"), 10).error, "is a FIFO");
    EXPECT_EQ(read_file(box.root(), 10).error, "is a folder");
    EXPECT_EQ(read_file("/dev/zero", 10).error, "is a device");
    EXPECT_EQ(read_file(box.path("absent"), 10).error, "does not exist");
    EXPECT_THAT(read_file(box.link("gone", "link"), 10).error, HasSubstr("is a link to gone"));
    EXPECT_THAT(read_file(box.write("big", "12345"), 4).error, HasSubstr("limit of 4 bytes"));
    EXPECT_EQ(read_file(box.path("big"), 5).value, "12345");
}

TEST(Files, AFileWithoutAStatedSizeIsReadWhole) {
    if (!is_linux()) GTEST_SKIP() << "only Linux has /proc";
    EXPECT_THAT(read_file("/proc/self/maps", 1 << 20).value, HasSubstr("[stack]"));
}

TEST(Files, MatchesComeNewestFirstAndTheFolderIsLiteral) {
    const test::Sandbox box;
    const auto older = box.write("a*/rocm-5.9/lib", "");
    const auto newer = box.write("a*/rocm-5.10/lib", "");
    box.write("ab/rocm-6/lib", "");
    box.folder("a*/rocm-7");
    EXPECT_THAT(find_matches(box.path("a*"), "rocm*/lib"), ElementsAre(newer, older));
}

TEST(Files, WritingReplacesAFileButNeverAFifo) {
    const test::Sandbox box;
    EXPECT_EQ(write_file(box.write("out/file", "old"), "new"), "");
    EXPECT_EQ(test::read(box.path("out/file")), "new");
    EXPECT_THAT(list_folder(box.path("out")).value, ElementsAre("file"));
    ASSERT_EQ(mkfifo(box.path("fifo").c_str(), 0600), 0);
    EXPECT_EQ(write_file(box.path("fifo"), "x"), "is a FIFO");
}

TEST(Scratch, GoesWithAllItHoldsButNotWhatItLinksTo) {
    const test::Sandbox box;
    const auto outside = box.write("outside/file", "");
    std::string path;
    {
        const ScratchFolder scratch;
        path = scratch.path();
        ASSERT_TRUE(make_own_folders(join(path, "a/b")));
        for (int i = 0; i < 500; ++i)
            ASSERT_EQ(write_file(join(path, text::concat("a/b/", i)), ""), "");
        make_link(join(path, "link"), parent(outside));
    }
    EXPECT_FALSE(exists(path));
    EXPECT_TRUE(exists(outside));
}

TEST(Memory, ReadableSizeStopsAtAGuardPage) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    auto* memory =
        static_cast<char*>(mmap(nullptr, 2 * page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    ASSERT_EQ(mprotect(memory + page, page, PROT_NONE), 0);
    EXPECT_EQ(readable_size(memory + page - 24, 100), 24);
    EXPECT_EQ(readable_size(memory, 100), 100);
    EXPECT_EQ(readable_size(nullptr, 100), 0);
    munmap(memory, 2 * page);
}

}  // namespace
}  // namespace anycl::os
