#include "discovery/manifest.hpp"

#include <random>

#include <gmock/gmock.h>

#include "discovery/settings.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Manifest, FormsThatOtherLoadersAcceptHaveNoFlaw) {
    for (const auto& bytes : {"a b.so"s, "a b.so\n"s, "a b.so\n\n# note\r\n"s, "a b.so\0"s}) {
        EXPECT_EQ(parse_manifest(bytes).library, "a b.so");
        EXPECT_THAT(parse_manifest(bytes).flaws, IsEmpty());
    }
}

TEST(Manifest, EachFlawIsNamed) {
    const std::pair<std::string, const char*> cases[] = {{"a.so\r\n", "CRLF"},
                                                         {"\xEF\xBB\xBF"
                                                          "a.so",
                                                          "byte-order mark"},
                                                         {"\xFF\xFE"
                                                          "a\0.\0s\0o\0"s,
                                                          "UTF-16"},
                                                         {" a.so\t\n", "spaces"},
                                                         {"\n# note\na.so", "blank or comment"},
                                                         {"\"a.so\"", "quotes"},
                                                         {"a.so  # note", "comment after"}};
    for (const auto& [bytes, flaw] : cases) {
        EXPECT_EQ(parse_manifest(bytes).library, "a.so") << flaw;
        EXPECT_THAT(parse_manifest(bytes).flaws, ElementsAre(HasSubstr(flaw)));
    }
}

TEST(Manifest, WhatNamesNoLibraryIsAnError) {
    EXPECT_EQ(parse_manifest("").error, "is empty");
    EXPECT_EQ(parse_manifest(" \n# note\n").error, "names no library");
    EXPECT_EQ(parse_manifest("\177ELF\2\1\1\0\0x"s).error, "is not a text file");
    EXPECT_THAT(parse_manifest(std::string(5000, 'a')).error, HasSubstr("more than 4096"));
}

TEST(Manifest, AnyMixOfFlawsGivesTheSameName) {
    std::mt19937 random(3);
    const auto pick = [&random](std::vector<std::string> options) {
        return options[random() % options.size()];
    };
    for (int i = 0; i < 1000; ++i) {
        const auto name = pick({"libx.so.1", "/opt/my #1 driver/libx.so", "../lib/x.so"});
        const auto end = pick({"\n", "\r\n", "\r"});
        const auto quote = pick({"", "\""});
        auto bytes = pick({"", end, "# c" + end, " \t" + end});
        bytes += pick({"", " ", "\t"}) + quote + name + quote + pick({"", "  ", " # c"});
        bytes += pick({"", end, end + end, end + "other"});
        if (random() % 2 == 0) {
            std::string wide = pick({"", "\xFF\xFE"});
            for (const char letter : bytes) wide += {letter, '\0'};
            bytes = wide;
        }
        EXPECT_EQ(parse_manifest(bytes).library, name) << testing::PrintToString(bytes);
    }
}

TEST(Settings, JunkIsIgnoredAndNamed) {
    for (const std::string junk : {"abc", "-1", "0", "1e9", "1.2.3", "."}) {
        const Settings settings(os::Environment({"ANYCL_PROBE_TIMEOUT=" + junk}));
        EXPECT_EQ(settings.probe_timeout.count(), 20);
        EXPECT_THAT(settings.problems, ElementsAre(HasSubstr("ANYCL_PROBE_TIMEOUT=" + junk)));
    }
    EXPECT_EQ(Settings(os::Environment({"ANYCL_PROBE_TIMEOUT=.5"})).probe_timeout.count(), 0.5);
    EXPECT_FALSE(Settings(os::Environment({"ANYCL_STRICT=0"})).strict);
    EXPECT_TRUE(Settings(os::Environment({"OCL_ICD_ENABLE_TRACE=True"})).log);
}

TEST(Settings, EachVariableIsInTheManual) {
    const auto manual = test::read(ANYCL_SOURCE_DIR "/docs/loader.md");
    int count = 0;
    for (const auto& line :
         text::split(test::read(ANYCL_SOURCE_DIR "/src/discovery/settings.hpp"), "\n")) {
        if (!line.starts_with("inline constexpr const char*")) continue;
        EXPECT_THAT(manual, HasSubstr('`' + text::split(line, "\"").at(1)));
        ++count;
    }
    EXPECT_GT(count, 10);
}

}  // namespace
}  // namespace anycl::discovery
