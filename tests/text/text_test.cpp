#include <random>

#include <gmock/gmock.h>

#include "support/sandbox.hpp"
#include "text/encoding.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::text {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

std::string random_bytes(std::mt19937& random) {
    std::string bytes(random() % 12, '\0');
    for (char& byte : bytes) byte = static_cast<char>(1 + random() % 255);
    return bytes;
}

TEST(Strings, SplitLeavesOutEmptyParts) {
    EXPECT_THAT(split(":a::b;c:", ":;"), ElementsAre("a", "b", "c"));
}

TEST(Strings, AWordIsNotAPrefix) {
    EXPECT_TRUE(has_word("cl_khr_fp64 cl_khr_icd", "cl_khr_icd"));
    EXPECT_FALSE(has_word("cl_khr_icd_unloadable", "cl_khr_icd"));
}

TEST(Strings, NumbersSortByValue) {
    EXPECT_TRUE(natural_less("rocm-5.9", "rocm-5.10"));
    EXPECT_TRUE(natural_less("rocm", "rocm-5"));
    EXPECT_FALSE(natural_less("rocm-5", "rocm-5"));
}

TEST(Strings, ParseTakesWholeNumbersOnly) {
    EXPECT_EQ(parse<int>("42"), 42);
    for (const char* bad : {"", "4x", " 4", "99999999999"}) EXPECT_FALSE(parse<int>(bad)) << bad;
}

TEST(Encoding, EverySavedFormGivesTheSameText) {
    const auto little = "a\0\xE9\0\xAC\x20\x3D\xD8\x00\xDE"s;
    const auto big = "\0a\0\xE9\x20\xAC\xD8\x3D\xDE\x00"s;
    const auto expected = "aé€😀"s;
    for (const auto& saved : {expected, "\xEF\xBB\xBF" + expected, "\xFF\xFE" + little,
                              "\xFE\xFF" + big, little, big}) {
        EXPECT_EQ(decode(saved).text, expected);
    }
}

TEST(Quoting, ControlCharactersAreSpelledOut) {
    EXPECT_EQ(printable("é\x1b[2J\n\xff\xc2\x9b"), R"(é\x1b[2J\x0a\xff\xc2\x9b)");
    EXPECT_EQ(printable_lines("a\r\n\tb\r"), "a\n\tb\\x0d");
}

TEST(Quoting, PrintableTextNeedsNoSecondPass) {
    std::mt19937 random(1);
    for (int i = 0; i < 2000; ++i) {
        const auto once = printable(random_bytes(random));
        EXPECT_EQ(printable(once), once);
    }
}

TEST(Quoting, AShellReadsAQuotedWordBack) {
    std::mt19937 random(2);
    std::vector<std::string> words{"", "a b", "it's", "$(false)", "~", "a=b", "\\'\n"};
    for (int i = 0; i < 300; ++i) words.push_back(random_bytes(random));
    std::string script = R"(printf '%s\0')";
    for (const auto& word : words) script += ' ' + shell_quote(word);

    EXPECT_EQ(printable(script), script);
    EXPECT_EQ(test::Sandbox().run({"bash", "-c", script}).output, join(words, "\0"s) + '\0');
}

TEST(Quoting, CmdGetsOneWordWithNothingToExpand) {
    EXPECT_EQ(cmd_quote(R"(C:\a\b.dll)"), R"(C:\a\b.dll)");
    EXPECT_EQ(cmd_quote(R"(C:\a & b\)"), R"("C:\a & b\\")");
    EXPECT_EQ(cmd_quote(R"(C:\%OS%)"), R"("C:\\"%"OS"%"")");
    EXPECT_EQ(cmd_quote("a\"&b\n"), R"("a""&b\x0a")");
}

}  // namespace
}  // namespace anycl::text
