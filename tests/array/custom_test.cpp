#include <numeric>

#include "algorithms/custom/user_code.hpp"
#include "fixture.hpp"
#include "text/strings.hpp"

namespace anycl::test {
namespace {

using engine::CodePath;
using testing::ElementsAre;

ANYCL_IN_EACH_VARIANT(CustomKernels);

engine::AccessSummary analyse_accesses(std::string_view code, const KernelOptions& options = {}) {
    return engine::analyse_accesses(code, "i n", "float* x, float* y, float k",
                                    engine::BuildEnvironment(options, {code}));
}

/// Returns a letter for each of: may read, may write, may access other elements, is overwritten,
/// and must access `x[i]`.
std::string use_of_x(std::string_view code, const KernelOptions& options = {}) {
    const engine::AccessSummary accesses = analyse_accesses(code, options);
    if (!accesses.is_proven) return "doubt";
    const engine::ArrayUse& use = accesses.uses[0];
    return text::concat(use.may_read ? "r" : "", use.may_write ? "w" : "",
                        use.may_access_others ? "s" : "", use.is_overwritten ? "O" : "",
                        use.must_access_offsets.contains(0) ? "!" : "");
}

TEST(UserCode, ProvesHowAnArrayIsUsed) {
    const std::pair<const char*, const char*> cases[] = {
        {"y[i] = x [ i ] == 1e+3f /* x[0] = 1 */", "r!"},
        {"y[i] = (float)sin(x[i].s0) & 1 // x[i] = 1", "r!"},
        {"y[i] = 2; x[i] = 1", "wO!"},
        {"y[i] = (x[i]) = 1, 2", "wO!"},
        {"++(x[i])", "rwO!"},
        {"x[i].s0 = 1", "rw!"},
        {"if (y[i]) x[i] = 1", "w"},
        {"if (y[i]) ; else x[i] = 1", "w"},
        {"y[i] > 0 ? (x[i] = 1) : 0", "w"},
        {"k > 0 && (x[i] = 1)", "w"},
        {"k || 1 + (x[i] = 1)", "w"},
        {"if (k) continue; x[i] = 1", "w"},
        {"for (int j = 0; j < k; ++j) { x[i] = 1; break; }", "w"},
        {"while (k) continue; x[i] = 1", "wO!"},
        {"y[i] = sizeof(x[i])", "r"},
        {"x[i + 1] = 1", "rws"},
        {"y[i] = x[0] + x[(int)y[i]]", "rs"},
        {"float t = 1, u; u = t; y[i] = u", ""}};
    for (const auto& [code, use] : cases) EXPECT_EQ(use_of_x(code), use) << code;
}

TEST(UserCode, ProvesNothingOfUnsupportedCode) {
    for (const char* code : {"atomic_inc(&x[i])",
                             "y[i] = fract(k, x + i)",
                             "y[i] = (long)&x[i]",
                             "*x = 1",
                             "i[x] = 1",
                             "x<:i:> = 1",
                             "x?\?(i?\?) = 1",
                             "x[i] \\\n += 1",
                             "// \\\n x[i] = 1",
                             "/* x[i] = 1",
                             "#if A\nx[i] = 1;\n#endif",
                             "_Pragma(\"a\") x[i] = 1",
                             "printf(\"x[i]\")",
                             "i++; x[i] = 1",
                             "n = 0",
                             "k += x[i]",
                             "for (int i = 0; i < 2; ++i) x[i] = 1",
                             "float x[2]; x[i] = 1",
                             "float (i); x[i] = 1",
                             "x[i] = 1; return",
                             "x[i] = 1; break",
                             "goto end; x[i] = 1; end:",
                             "x[i] = get_global_id(0)",
                             "x[i] = lid",
                             "x[i] = __LINE__",
                             "x[i] = ({ 1; })",
                             "} x[i] = 1; {"}) {
        EXPECT_EQ(use_of_x(code), "doubt") << code;
    }
    EXPECT_EQ(use_of_x(std::string(100000, '(')), "doubt");
}

TEST(UserCode, TrustsOnlyAPreambleOfValues) {
    const char* code = "y[i] = (real)f(x[i]) * scale";
    const std::string plain =
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
        "typedef float real; constant real scale = 2; real f(real v) { return v * v; }\n";
    EXPECT_EQ(use_of_x(code, {.preamble = plain}), "r!");
    for (const char* more : {"#define f(v) ++v", "%:define A", "?\?=define A", "#include <a.h>",
                             "typedef struct { float lanes[2]; } pair;", "typedef float* pointer;",
                             "int g(void) { return get_group_id(0); }", "// \\", "}"}) {
        EXPECT_EQ(use_of_x(code, {.preamble = plain + more}), "doubt") << more;
    }
    for (const char* options : {"-Df=g", "-D A", "-include a.h", "-cl-std=CLC++", "-U A"})
        EXPECT_EQ(use_of_x(code, {.preamble = plain, .options = options}), "doubt") << options;
}

TEST(UserCode, KnowsWhetherArraysMayBeTheSame) {
    EXPECT_TRUE(analyse_accesses("float t = x[i]; y[i] += t * x[i]").writes_last);
    for (const char* code :
         {"y[i] = 1; x[i] = 2", "float t = y[i]++ + x[i]", "while (x[i] < 3) y[i] += 1"}) {
        EXPECT_FALSE(analyse_accesses(code).writes_last) << code;
    }
}

TEST(KernelParameters, KnowEachSpellingOfAnInteger) {
    const KernelParameters parameters("unsigned long int* a, unsigned b, signed char* const c");
    EXPECT_EQ(parameters[0].dtype, DType(DType::uint64));
    EXPECT_EQ(parameters[1].dtype, DType(DType::uint32));
    EXPECT_EQ(parameters[2].dtype, DType(DType::int8));
    EXPECT_FALSE(parameters[2].is_const);
}

TEST_P(CustomKernels, TakesTheFastPathOnlyWithAProof) {
    const Array x = arange(queue, 0, 4, 1, DType::float32);
    const Array y = ones(queue, 4, DType::float32);
    const std::array<CustomArgument, 2> arguments{x, y};
    const ElementwiseKernel simple("const float* x, float* y", "y[i] += 2 * x[i]");
    const ElementwiseKernel hidden("const float* x, float* y", "ADD(y[i], x[i])",
                                   {.options = "-DADD(a,b)=a+=b"});
    const bool is_gpu = std::string_view(GetParam()) == "gpu";
    EXPECT_EQ(simple.code_path_for(arguments), is_gpu ? CodePath::elements : CodePath::pointers);
    EXPECT_EQ(hidden.code_path_for(arguments), CodePath::pointers);
    hidden(x, y);
    EXPECT_THAT(y.to_vector<int>(), ElementsAre(1, 2, 3, 4));
    EXPECT_ERROR(simple(x, y.slice(Slice{0, 2})), "uses y[3], but the array has 2 elements");
}

TEST_P(CustomKernels, RunsCodeAroundEachWorkItemsLoop) {
    const Array x = zeros(queue, 3, DType::int32);
    const Array total = zeros(queue, 1, DType::int32);
    ElementwiseKernel("int* x, int* total", "x[i] = work_group_start + lid; ++done", {},
                      {.before = "int done = 0", .after = "atomic_add(total, done)"})(x, total);
    EXPECT_THAT(x.to_vector<int>(), ElementsAre(0, 1, 2));
    EXPECT_THAT(total.to_vector<int>(), ElementsAre(3));
}

TEST_P(CustomKernels, AssignsOnlyWhereTheCodeDoes) {
    const Array x = arange(queue, 0, 6, 1, DType::float32);
    const Array y = full(queue, 6, -1, DType::float32);
    ElementwiseKernel("float a, const float* x, float* y", "if (x[i] > 2) y[i] = a * x[i]")(2, x,
                                                                                            y);
    EXPECT_THAT(y.to_vector<int>(), ElementsAre(-1, -1, -1, 6, 8, 10));
}

TEST_P(CustomKernels, SeesItsOwnWritesThroughAnotherName) {
    const Array x = zeros(queue, 5, DType::int32);
    const Array y = zeros(queue, 5, DType::int32);
    ElementwiseKernel("int* a, int* b, int* c", "a[i] = 7; c[i] = b[i]")(x, x, y);
    EXPECT_THAT(y.to_vector<int>(), testing::Each(7));
}

TEST_P(CustomKernels, Reduces) {
    const auto host = random_values<int>(50001, -100, 100);
    const Array x = to_device(queue, host);
    const ReductionKernel dot("const int* a, const int* b",
                              {"a[i] * b[i]", "a + b", "0", DType::int64});
    EXPECT_EQ(TypedArray<std::int64_t>(dot(x, x)).item(),
              std::inner_product(host.begin(), host.end(), host.begin(), std::int64_t{0}));
    EXPECT_ERROR(TypedArray<float>{x}, "expected an array of float32, but got one of int32");
}

TEST_P(CustomKernels, FusesAFunction) {
    const Array x = to_device(queue, std::vector{3.0F, 5.0F});
    const Array y = to_device(queue, std::vector{4.0F, 12.0F});
    const Fused length = fuse([](const auto& a, const auto& b, const auto& scale) {
        return sqrt(a * a + b * b) * scale + 1;
    });
    EXPECT_THAT(TypedArray<float>(length(x, y, 2.0)).to_vector(), ElementsAre(11, 27));
    const Fused excess = fuse([](const Expr& a) { return sum(where(a > 4, a, 0)); });
    EXPECT_EQ(excess(y).item().as<float>(), 12);
}

}  // namespace
}  // namespace anycl::test
