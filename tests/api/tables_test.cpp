#include <set>

#include <gmock/gmock.h>

#include "api/build_options.hpp"
#include "api/constants.hpp"
#include "api/errors.hpp"
#include "api/queries.hpp"
#include "support/sandbox.hpp"
#include "text/strings.hpp"

namespace anycl::api {
namespace {

using testing::ElementsAre;

std::vector<Query> all_queries() {
    std::vector<Query> all;
    for (int subject = 0; subject <= static_cast<int>(Subject::profiling); ++subject) {
        const auto some = queries(static_cast<Subject>(subject));
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

TEST(BuildOptions, LoseOnlyTheSpacesThatSeparateNothing) {
    EXPECT_EQ(single_spaced("  -w   -D A=1 "), "-w -D A=1");
    EXPECT_EQ(single_spaced("   "), "");
    for (const char* kept : {R"(-I "a  b's" -w)", R"(-DS='  ' -I a\  -w)", R"(-DS="\"  ")"})
        EXPECT_EQ(single_spaced(std::string(" ") + kept + "  -w"), std::string(kept) + " -w");
}

TEST(Tables, HaveTheValuesOfTheKhronosHeaders) {
    std::string source = "#include <CL/opencl.h>\n#include <CL/cl_egl.h>\nenum { known = 0\n";
    std::string checks;
    const auto check = [&](std::string_view name, std::int64_t value) {
        source += text::concat("#ifdef ", name, "\n+ 1\n#endif\n");
        checks += text::concat("#ifdef ", name, "\n_Static_assert(", name, " == ", value, ", \"",
                               name, "\");\n#endif\n");
    };
    for (const Query& query : all_queries()) check(query.name, query.id);
    for (const Constant& constant : constants()) check(constant.name, constant.value);
    for (const ErrorCode& error : error_codes()) check(error.name, error.code);
    source += "};\n_Static_assert(known > 600, \"most names are in the headers\");\n" + checks;

    EXPECT_NO_THROW(test::Sandbox().compile(
        "tables.o", source, {"-c", "-DCL_TARGET_OPENCL_VERSION=300", "-I", ANYCL_OPENCL_HEADERS}));
}

TEST(Tables, NameEachFactOnce) {
    std::set<std::string> seen;
    for (const Query& query : all_queries())
        EXPECT_TRUE(seen.emplace(query.name).second) << query.name;
    for (const ErrorCode& error : error_codes()) EXPECT_EQ(error_name(error.code), error.name);
    for (const Constant& constant : constants()) {
        EXPECT_EQ(constant_name(constant.group, constant.value), constant.name);
        EXPECT_TRUE(constant.name.starts_with(facts_of(constant.group).prefix)) << constant.name;
    }
}

TEST(Tables, KeepValuesThatHaveNoName) {
    EXPECT_EQ(error_name(-9999), "error -9999");
    EXPECT_THAT(flag_names(Group::device_type, CL_DEVICE_TYPE_GPU | 1ULL << 63),
                ElementsAre("CL_DEVICE_TYPE_GPU", "0x8000000000000000"));
}

TEST(Queries, AreOfferedByAVersionOrAnExtension) {
    const Query& query = *find_query(Subject::device, CL_DEVICE_IL_VERSION);
    EXPECT_TRUE(query.is_offered_by({2, 1}, ""));
    EXPECT_TRUE(query.is_offered_by({1, 2}, "cl_khr_fp64 cl_khr_il_program"));
    EXPECT_FALSE(query.is_offered_by({2, 0}, "cl_khr_il_program_2"));
    EXPECT_EQ(query.describe_needs(), "OpenCL 2.1 or cl_khr_il_program");
}

}  // namespace
}  // namespace anycl::api
