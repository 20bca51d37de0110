#include "os/library.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "os/library_file.hpp"
#include "os/library_search.hpp"
#include "os/self.hpp"
#include "support/sandbox.hpp"

namespace anycl::os {
namespace {

using State = LibraryFile::State;

TEST(LibraryFile, AWholeLibraryIsLoadable) {
    const test::Sandbox box;
    const auto path = box.compile("x.so", "int answer = 42;", {"-shared", "-Wl,-soname,libx.so.1"});
    EXPECT_EQ(inspect_library(path).state, State::loadable);
    EXPECT_EQ(inspect_library(path).soname, "libx.so.1");
    EXPECT_TRUE(mentions_symbol(path, "answer"));
    EXPECT_FALSE(mentions_symbol(path, "question"));
}

TEST(LibraryFile, WhateverPassesLoadsWithoutAFault) {
    const test::Sandbox box;
    const auto whole = test::read(box.compile("x.so", "int answer = 42;", {"-shared"}));
    int refused = 0;
    for (std::size_t size = 0; size < whole.size(); size += 211) {
        const auto path = box.write(std::to_string(size) + ".so", whole.substr(0, size));
        if (inspect_library(path).state == State::invalid) {
            ++refused;
        } else {
            EXPECT_EQ(*static_cast<int*>(Library::open(path).value.symbol("answer")), 42);
        }
    }
    EXPECT_GT(refused, 10);
}

TEST(LibraryFile, AnotherWordSizeOrProcessorIsForeign) {
    const test::Sandbox box;
    const auto whole = test::read(box.compile("x.so", "int x;", {"-shared"}));
    for (const std::size_t offset : {4, 18}) {
        auto bytes = whole;
        bytes[offset] ^= 3;
        EXPECT_EQ(inspect_library(box.write("other.so", bytes)).state, State::foreign);
    }
}

TEST(LibrarySearch, FindsTheLibcThatIsLoaded) {
    const auto found = LibraryFinder(LibrarySearch::current()).find("libc.so.6");
    ASSERT_FALSE(found.empty());
    const auto modules = loaded_modules();
    EXPECT_TRUE(
        is_same_file(found[0], module_of(modules, global_symbol("gnu_get_libc_version"))->path));
}

TEST(LibrarySearch, ACutCacheYieldsNoMoreThanAWholeOne) {
    const auto cache = test::read("/etc/ld.so.cache");
    const auto count = parse_library_cache(cache).size();
    EXPECT_GT(count, 10);
    for (std::size_t size = 0; size < cache.size(); size += 997) {
        EXPECT_LE(parse_library_cache(cache.substr(0, size)).size(), count);
    }
}

}  // namespace
}  // namespace anycl::os
