#include "dispatch/calls.hpp"
#include "os/files.hpp"
#include "runtime/build_key.hpp"
#include "runtime/fixture.hpp"
#include "runtime/includes.hpp"
#include "runtime/program_store.hpp"
#include "runtime/sha256.hpp"
#include "support/sandbox.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using Use = BuildCache::Use;

const std::string source = R"(
    #include "outer.h"
    #warning careful
    kernel void set(global int* out) { *out = VALUE + EXTRA; })";

/// Asks the driver itself, which has no source for a binary.
bool came_from_cache(const Program& program) {
    std::size_t size = 0;
    dispatch::calls.clGetProgramInfo(program.raw(), CL_PROGRAM_SOURCE, 0, nullptr, &size);
    return size <= 1;
}

struct ProgramCache : OnEachDriver, Sandbox {
    ProgramCache() {
        write("include/outer.h", "#include \"deep/inner.h\"\n");
        write("include/deep/inner.h", "#define VALUE 1\n");
    }

    std::string options(int extra = 0) const {
        return "-I " + path("include") + " -DEXTRA=" + std::to_string(extra);
    }
    Program cached(int extra = 0) const {
        return Program::build_cached(context, source, options(extra), {}, cache);
    }
    int result_of(const Program& program) const {
        const Buffer out(context, std::vector{0});
        program.kernel("set")(queue, 1, out);
        return queue.read<int>(out)[0];
    }
    std::vector<std::string> entries() const { return os::find_matches(cache.folder, "*"); }

    BuildCache cache{Use::always, path("cache")};
};

INSTANTIATE_TEST_SUITE_P(Drivers, ProgramCache, testing::Values(pocl, "rusticl"));

TEST_P(ProgramCache, ACachedProgramIsLikeAFreshOne) {
    const Program fresh = cached();
    const Kernel kernel = cached().kernel("set");
    cached();  // Lets go of what is unused.
    const Program again(kernel.info<CL_KERNEL_PROGRAM>(), Ownership::retain);
    EXPECT_FALSE(came_from_cache(fresh));
    EXPECT_TRUE(came_from_cache(again));
    EXPECT_EQ(result_of(again), 1);
    EXPECT_EQ(again.info<CL_PROGRAM_SOURCE>(), source);
    EXPECT_EQ(again.build_info<CL_PROGRAM_BUILD_LOG>(device),
              fresh.build_info<CL_PROGRAM_BUILD_LOG>(device));
    EXPECT_EQ(kernel.argument_info<CL_KERNEL_ARG_NAME>(0), "out");
    EXPECT_ERROR(again.build(options(5)), "call build_cached() again");
}

TEST_P(ProgramCache, AChangedOptionOrHeaderIsBuiltAnew) {
    cached();
    EXPECT_EQ(result_of(cached(10)), 11);
    write("include/deep/inner.h", "#define VALUE 2\n");
    EXPECT_EQ(result_of(cached()), 2);
    write("include/deep/inner.h", "#define VALUE misspelt\n");
    EXPECT_ERROR(cached(), "4 |     kernel void set(");
}

TEST_P(ProgramCache, ABrokenCacheCostsOnlyTime) {
    cached();
    const auto entry = "cache/" + os::list_folder(cache.folder).value.at(0);
    auto bytes = read(path(entry));
    bytes[bytes.size() / 2] ^= 1;
    write(entry, bytes);
    EXPECT_FALSE(came_from_cache(cached()));
    EXPECT_TRUE(came_from_cache(cached()));

    const runtime::ProgramStore store(cache.folder);
    const auto key = entry.substr(6, 64);
    auto stored = store.find(key).value_or(runtime::StoredProgram{});
    stored.kernels = "kernels that the binary lacks";
    store.store(key, stored);
    EXPECT_FALSE(came_from_cache(cached()));

    stored.binaries.push_back(stored.binaries.at(0));
    stored.logs.emplace_back();
    store.store(key, stored);
    EXPECT_FALSE(came_from_cache(cached()));

    cache.folder = write("file", "") + "/below";
    EXPECT_EQ(result_of(cached()), 1);
}

TEST_P(ProgramCache, ItStaysOutOfTheWayWhereItIsNotWanted) {
    cache.use = Use::never;
    cached();
    EXPECT_THAT(entries(), IsEmpty());
    cache.use = Use::where_it_pays;
    cached();
    EXPECT_THAT(entries(), SizeIs(device.platform().name() == pocl ? 0 : 1));
}

TEST(ProgramCacheOnClover, ABinaryThatLosesArgumentNamesIsNotUsed) {
    const Sandbox box;
    const Context context(device_of("Clover"));
    for (int run = 0; run < 2; ++run) {
        const auto program = Program::build_cached(context, "kernel void k(global int* out) {}", "",
                                                   {}, {Use::always, box.path("cache")});
        EXPECT_EQ(program.kernel("k").argument_info<CL_KERNEL_ARG_NAME>(0), "out");
    }
}

TEST(BuildKey, WhatCannotBeFollowedHasNoKey) {
    for (const char* text : {"#include NAME", "#include \"absent.h\"", "#if __has_include(<a>)",
                             "#include_next <a>", "?\?=include <a>", "char t[] = __TIME__;"}) {
        EXPECT_FALSE(runtime::build_key(text, "", {}, {})) << text;
    }
    EXPECT_FALSE(runtime::build_key("", "-include a.h", {}, {}));
    EXPECT_TRUE(runtime::build_key("// #include NAME", "-DA=1", {}, {}));
}

TEST(BuildKey, ItCoversTheDeviceTheDriversVariablesAndShadowingHeaders) {
    const Sandbox box;
    box.write("second one/a.h", "#include \"a.h\"");
    const auto options = "-I" + box.folder("first") + " -I \"" + box.path("second one") + '"';
    const auto key = [&](const char* platform, const os::Environment& environment = {}) {
        return runtime::build_key("#include <a.h>", options, {device_of(platform)}, environment);
    };
    const auto before = key(pocl);
    ASSERT_TRUE(before);
    EXPECT_EQ(key(pocl, os::Environment({"OTHER=1"})), before);
    EXPECT_NE(key(pocl, os::Environment({"POCL_EXTRA_BUILD_FLAGS=-DA"})), before);
    EXPECT_NE(key("Clover"), before);
    box.write("first/a.h", "");
    EXPECT_NE(key(pocl), before);
}

TEST(Includes, TheyAreFoundAsAPreprocessorWould) {
    const std::string text =
        "char* s = \"/*\";\n /* x\n */ # /**/ inc\\\nlude \"a\\\n.h\" // \\\n#include <no>\n"
        "/*\n#include <no>\n*/\n#error don't\n%:include<b.h>";
    std::vector<std::string> found;
    for (const auto& include : runtime::find_includes(text).named)
        found.push_back(include.name + ' ' + text.substr(include.offset, include.length));
    EXPECT_THAT(found, ElementsAre("a.h \"a\\\n.h\"", "b.h <b.h>"));
}

TEST(ProgramStore, ItStaysWithinItsLimitsAndSparesOtherFiles) {
    for (const auto limits :
         {runtime::StoreLimits{.files = 2}, runtime::StoreLimits{.bytes = 2500}}) {
        const Sandbox box;
        const auto other = box.write("cache/notes.txt", "mine");
        const runtime::ProgramStore store(box.path("cache"), limits);
        for (const char* key : {"a", "b", "c", "d"}) store.store(key, {std::string(1000, 'x')});
        EXPECT_THAT(os::list_folder(box.path("cache")).value, SizeIs(3));
        EXPECT_TRUE(store.find("d"));
        EXPECT_TRUE(os::exists(other));
    }
}

TEST(ProgramStore, ItKeepsACountOfBuildsUntilABinaryReplacesIt) {
    const Sandbox box;
    const runtime::ProgramStore store(box.path("cache"));
    ASSERT_TRUE(store.prepare());
    EXPECT_FALSE(store.has("a"));
    store.store("a", {.builds = 2});
    EXPECT_TRUE(store.has("a"));
    EXPECT_EQ(store.find("a").value_or(runtime::StoredProgram()).builds, 2);
    store.store("a", {"kernels", {{std::byte{7}}}, {"log"}});
    const auto stored = store.find("a").value_or(runtime::StoredProgram());
    EXPECT_EQ(stored.builds, 0);
    EXPECT_THAT(stored.binaries, SizeIs(1));
}

TEST(Sha256, ItGivesTheStandardsExamples) {
    EXPECT_EQ(runtime::sha256("abc"),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    EXPECT_EQ(runtime::sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
              "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
    EXPECT_EQ(runtime::sha256(std::string(1'000'000, 'a')),
              "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

}  // namespace
}  // namespace anycl::test
