// The parts of Windows' rules that are plain text, and so hold on any system.
#include <random>

#include <gmock/gmock.h>

#include "os/command_line.hpp"
#include "os/paths.hpp"

namespace anycl::os {
namespace {

TEST(WindowsPaths, OnlyADriveWithASlashOrAShareIsAbsolute) {
    for (const char* path : {R"(C:\)", "c:/a", R"(\\host\share)", R"(\\?\C:\a)", "//host/share/a"})
        EXPECT_TRUE(windows_paths.is_absolute(path)) << path;
    for (const char* path : {"", "a", "C:", "C:a", R"(\a)", "/a", R"(1:\a)"})
        EXPECT_FALSE(windows_paths.is_absolute(path)) << path;
    EXPECT_TRUE(windows_paths.is_bare_name("a.dll"));
    EXPECT_FALSE(windows_paths.is_bare_name("C:a.dll"));
}

TEST(WindowsPaths, AListLosesItsQuotesAndEmptyEntries) {
    EXPECT_THAT(windows_paths.split_list(R"(;"C:\Program Files\a";;""; ; D:\b ;C:\"c d"\e;)"),
                testing::ElementsAre(R"(C:\Program Files\a)", R"(D:\b)", R"(C:\c d\e)"));
    EXPECT_THAT(windows_paths.split_list(""), testing::IsEmpty());
    // Quotes and spaces are ordinary characters of a POSIX path.
    EXPECT_THAT(posix_paths.split_list(R"(:"/a":: /b;c)"),
                testing::ElementsAre(R"("/a")", " /b;c"));
}

TEST(WindowsPaths, ParentsStopAtTheRoot) {
    const std::pair<const char*, const char*> cases[] = {
        {R"(C:\a/b\)", R"(C:\a)"},
        {R"(C:\a)", R"(C:\)"},
        {R"(C:\)", R"(C:\)"},
        {R"(\\host\share\a)", R"(\\host\share\)"},
        {R"(\\host\share)", R"(\\host\share)"},
        {R"(\\?\UNC\host\share\a)", R"(\\?\UNC\host\share\)"},
        {R"(\\?\C:\a)", R"(\\?\C:\)"},
        {"a", "."}};
    for (const auto& [path, expected] : cases) EXPECT_EQ(windows_paths.parent(path), expected);
    EXPECT_EQ(windows_paths.file_name("C:a.dll"), "a.dll");
    EXPECT_EQ(windows_paths.file_name(R"(C:/a\b\)"), "b");
}

TEST(WindowsPaths, SpellingDoesNotMatter) {
    EXPECT_EQ(windows_paths.join(R"(C:\a)", "b/c"), R"(C:\a\b\c)");
    EXPECT_EQ(windows_paths.join(R"(C:\a)", "D:/b"), "D:/b");
    EXPECT_TRUE(windows_paths.is_within(R"(\\?\c:\WINDOWS\a)", "C:/Windows"));
    EXPECT_TRUE(windows_paths.is_within(R"(\\?\UNC\host\share\a)", R"(\\HOST\share)"));
    EXPECT_FALSE(windows_paths.is_within(R"(C:\Windows2)", R"(C:\Windows)"));
    EXPECT_FALSE(posix_paths.is_within("/Opt/a", "/opt"));
}

TEST(CommandLine, IsCutAsTheCRuntimeDoes) {
    EXPECT_THAT(
        from_command_line(R"("C:\a b\"  "a b" c\\\"d e\\\\"f g" h\\i "j""k" "")"),
        testing::ElementsAre(R"(C:\a b\)", "a b", R"(c\"d)", R"(e\\f g)", R"(h\\i)", R"(j"k)", ""));
}

TEST(CommandLine, AnyArgumentsSurvive) {
    constexpr std::string_view letters = "a \t\n\"\\&";
    std::mt19937 chance(8);
    for (int round = 0; round < 2000; ++round) {
        std::vector<std::string> arguments{R"(C:\my tools\a.exe)"};
        while (chance() % 4 != 0) {
            auto& argument = arguments.emplace_back(chance() % 7, ' ');
            for (char& letter : argument) letter = letters[chance() % letters.size()];
        }
        ASSERT_EQ(from_command_line(to_command_line(arguments)), arguments);
    }
}

}  // namespace
}  // namespace anycl::os
