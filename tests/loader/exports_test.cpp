#include <map>

#include "loader/client.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

/// Returns each function that the library defines, with its symbol version.
std::map<std::string, std::string> exports_of(const std::string& library) {
    std::map<std::string, std::string> exports;
    for (const auto& line :
         text::split(Sandbox().run({"nm", "-D", "--defined-only", library}).output, "\n")) {
        auto fields = text::split(line, " @");
        fields.resize(4);
        if (fields[1] != "A") exports[fields[2]] = fields[3];
    }
    return exports;
}

TEST(Exports, AreTheUnionOfBothLoadersAndNothingElse) {
    std::map<std::string, int> counts;
    for (const auto& [name, node] : exports_of(loader_path)) ++counts[node];
    EXPECT_THAT(counts,
                ElementsAre(Pair("OPENCL_1.0", 79), Pair("OPENCL_1.1", 12), Pair("OPENCL_1.2", 16),
                            Pair("OPENCL_2.0", 14), Pair("OPENCL_2.1", 7), Pair("OPENCL_2.2", 2),
                            Pair("OPENCL_3.0", 3), Pair("OPENCL_3.1", 1)));
}

TEST(Exports, LieInTheSameNodesAsOclIcds) {
    const auto theirs = exports_of(ANYCL_SYSTEM_LOADER);
    ASSERT_GT(theirs.size(), 120);
    EXPECT_THAT(exports_of(loader_path), testing::IsSupersetOf(theirs));
}

TEST(Exports, TheLoaderAndItsHelperNeedLibcAlone) {
    if (sanitized) GTEST_SKIP() << "a sanitizer brings its own libraries";
    for (const char* file : {loader_path, ANYCL_PRIVATE_DIR "/anycl-probe"}) {
        auto needed = text::split(Sandbox().run({"patchelf", "--print-needed", file}).output, "\n");
        std::erase_if(needed, [](const auto& name) { return name.starts_with("ld-linux"); });
        EXPECT_THAT(needed, ElementsAre("libc.so.6")) << file;
    }
}

}  // namespace
}  // namespace anycl::test
