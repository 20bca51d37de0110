// Typed results from typed arrays, and code that was written for release 0.1.
#include <complex>

#include "fixture.hpp"

namespace anycl::test {
namespace {

using testing::ElementsAre;

struct Typed : testing::Test {
    Queue queue = queue_with_variant("cpu");
    TypedArray<float> floats = to_device(queue, std::vector<float>{1, -4, 9});
    TypedArray<std::int32_t> ints = to_device(queue, std::vector<std::int32_t>{1, 2, 3});
};

/// Checks the type that the compiler gives a result against the one that the engine gave it.
template <typename Element, typename Result>
void expect_typed(const Result& result) {
    static_assert(std::same_as<Result, ArrayOf<Element>>);
    EXPECT_EQ(result.dtype().name(), dtype_of<Element>.name());
}

TEST_F(Typed, ResultsHaveTheTypeThatPromotionGives) {
    // Operations on empty arrays build no kernel.
    const TypedArray<float> reals(queue, 0);
    const TypedArray<std::int8_t> small(queue, 0);
    const TypedArray<std::uint8_t> bytes(queue, 0);
    const TypedArray<std::complex<float>> complex(queue, 0);
    expect_typed<float>(reals * 0.5 + small);
    expect_typed<std::int16_t>(small + bytes);
    expect_typed<bool>(bytes < 300);
    expect_typed<Half>(sqrt(bytes));
    expect_typed<float>(abs(complex));
    expect_typed<std::complex<float>>(pow(reals, complex));
    expect_typed<std::uint8_t>(clip(bytes, -5, 100));
    expect_typed<float>(where(bytes > 1, reals, 0));
    expect_typed<std::int8_t>(-small.reshape({0, 2}).transpose()[0].copy());
    expect_typed<std::int32_t>(reals.astype<std::int32_t>());
    expect_typed<float>(sort(reals));
    expect_typed<std::uint64_t>(cumsum(bytes));

    const auto rows = small.reshape({0, 2});
    expect_typed<std::int64_t>(sum(rows, {.axes = 1}));
    expect_typed<std::int8_t>(max(rows, {.axes = 1, .keep_dims = true}));
    expect_typed<std::int64_t>(argmin(rows, {.axes = 1}));
    expect_typed<bool>(any(rows, {.axes = 1}));
    expect_typed<float>(var(complex.reshape({0, 2}), {.axes = 1}));
    if (queue.device().has_extension("cl_khr_fp64")) {
        expect_typed<double>(small / 2);
        expect_typed<double>(mean(rows, {.axes = 1}));
    }

    // Where the type is only known at run time, the result is a plain Array.
    static_assert(std::same_as<decltype(reals + Array()), Array>);
    static_assert(std::same_as<decltype(reals + Scalar(1)), Array>);
    static_assert(std::same_as<decltype(sum(reals, {.dtype = DType::int32})), Array>);
    static_assert(std::same_as<decltype(reals & reals), Array>);
}

TEST_F(Typed, ResultsAreReadWithoutNamingTheirType) {
    const std::vector<float> sizes = abs(floats).to_vector();
    EXPECT_THAT(sizes, ElementsAre(1, 4, 9));
    const float total = sum(floats).item();
    EXPECT_EQ(total, 6);
    const TypedArray squares = pow(floats, 2);
    EXPECT_THAT(squares.to_vector(), ElementsAre(1, 16, 81));
}

TEST_F(Typed, AReadThatWouldChangeValuesIsRefused) {
    auto result = ints[Slice{0, 1}];
    result = floats[Slice{0, 1}];
    EXPECT_ERROR(result.to_vector(), "expected an array of int32, but got one of float32");
    EXPECT_ERROR(static_cast<void>(static_cast<std::int32_t>(result.item())),
                 "expected an array of int32");
    EXPECT_ERROR(TypedArray<std::int32_t>{result}, "expected an array of int32");
}

TEST_F(Typed, CodeForTheFirstReleaseStillWorks) {
    EXPECT_EQ(sum(floats).item().as<int>(), 6);
    EXPECT_EQ(floats[1].item().dtype(), DType::float32);
    auto scalar = floats[1].item();
    scalar = Scalar(3);
    EXPECT_EQ(scalar.as<int>(), 3);
    auto result = abs(floats);
    result = result.astype(DType::int32);
    EXPECT_THAT(result.to_vector<std::int32_t>(), ElementsAre(1, 4, 9));
    EXPECT_EQ((floats.size() > 0 ? abs(floats) : floats).size(), 3);
    EXPECT_EQ((floats.size() > 0 ? Array(ints) : abs(floats)).dtype(), DType::int32);
    EXPECT_EQ(concatenate(std::vector{floats[Slice{0, 0}], floats[Slice{1, 1}]}).size(), 0);
    static_assert(std::same_as<decltype(floats.item()), float>);

    const Home home = floats.home();
    const Over over{.axes = 0};
    EXPECT_EQ(sum(floats.with_home(home), over).item().as<float>(), 6);
    EXPECT_THAT(fuse([](const Term& x) { return absolute(x); })(floats).to_vector<float>(),
                ElementsAre(1, 4, 9));

    const ElementwiseKernel count("int* x", "x[i] = i");
    const Queue other(queue.context(), queue.device());
    const Event done = count.run(std::array<CustomArgument, 1>{ints}, {.home = other});
    EXPECT_EQ(done.info<CL_EVENT_COMMAND_QUEUE>(), other.raw());
}

}  // namespace
}  // namespace anycl::test
