#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "fixture.hpp"

namespace anycl::test {
namespace {

/// A program may have operators of its own, in any of these forms.
namespace own_operators {

std::ostream& operator<<(std::ostream& stream, const Array&) { return stream << "array "; }
template <typename Stream>
Stream& operator<<(Stream& stream, const Dims&)
    requires std::derived_from<Stream, std::ostream>
{
    stream.write("dims ", 5);
    return stream;
}
std::ostream& operator<<(std::ostream& stream, const Operand&) { return stream << "operand"; }

std::string print_all(const TypedArray<int>& array) {
    std::ostringstream stream;
    stream << array << array.shape() << Scalar(1);
    return stream.str();
}

}  // namespace own_operators

template <typename Value>
std::string shown(const Value& value) {
    return (std::ostringstream() << value).str();
}

template <typename Value>
concept Streamable = requires(std::ostream& stream, const Value& value) { stream << value; };
struct ConvertsToDims {
    operator Dims() const;
};
static_assert(Streamable<TypedArray<float>> && !Streamable<ConvertsToDims> && !Streamable<Half>);

struct Printing : testing::Test {
    Queue queue = queue_with_variant("cpu");

    template <typename Element>
    Array array_of(const std::vector<Element>& elements) const {
        return to_device(queue, elements);
    }
    Array counting(const Shape& shape) const {
        std::vector<int> numbers(static_cast<std::size_t>(shape.product()));
        std::iota(numbers.begin(), numbers.end(), 0);
        return array_of(numbers).reshape(shape);
    }
};

TEST(PrintingOnTheHost, ShowsShapesTypesAndScalars) {
    EXPECT_EQ(shown(Shape{3, 4}) + shown(Shape(5)) + shown(Shape()), "(3, 4)(5,)()");
    EXPECT_EQ(shown(dtype_of<float>) + ' ' + shown(DType::int8), "float32 int8");
    const std::pair<Scalar, const char*> scalars[] = {{true, "True"},
                                                      {Scalar::typed(std::int8_t{-65}), "-65"},
                                                      {~0ULL, "18446744073709551615"},
                                                      {2.0, "2.0"},
                                                      {Scalar::typed(0.1F), "0.1"},
                                                      {Scalar(0.1).to(DType::float16), "0.1"},
                                                      {1e16, "1e+16"},
                                                      {-1.5e-5, "-1.5e-05"},
                                                      {NAN, "nan"},
                                                      {std::complex(1.0, -2.5), "(1-2.5j)"},
                                                      {std::complex(0.0, 2.0), "2j"}};
    for (const auto& [scalar, text] : scalars) EXPECT_EQ(shown(scalar), text);
}

TEST(PrintingOnTheHost, LeavesOtherTypesAndTheFieldWidthToTheStream) {
    std::ostringstream stream;
    stream << 1 << ' ' << 2.0 << ' ' << true << ' ' << std::complex(1.0, 2.0) << std::setw(6)
           << Shape(5);
    EXPECT_EQ(stream.str(), "1 2 1 (1,2)  (5,)");
}

TEST_F(Printing, NestsBracketsAndWrapsLongRows) {
    EXPECT_EQ(shown(counting({2, 2, 3})),
              "[[[ 0  1  2]\n  [ 3  4  5]]\n\n [[ 6  7  8]\n  [ 9 10 11]]]");
    EXPECT_EQ(shown(counting(26)),
              "[ 0  1  2  3  4  5  6  7  8  9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n 24 25]");
    EXPECT_EQ(shown(counting(8)[7]), "7");
    EXPECT_EQ(shown(Array(queue, {2, 0}, DType::int32)), "[]");
    EXPECT_EQ(shown(Array()), "<null array>");
}

TEST_F(Printing, AlignsEachKindOfElement) {
    const Array bytes = array_of<std::int8_t>({65, 0, -1, 60});
    EXPECT_EQ(shown(bytes), "[65  0 -1 60]");
    EXPECT_EQ(shown(bytes.view(DType::boolean)), "[ True False  True  True]");
    EXPECT_EQ(shown(bytes.view(DType::record_of(2))), R"([b'\x41\x00' b'\xFF\x3C'])");
    EXPECT_EQ(shown(array_of<Half>({{0x2E66}, {0xC000}})), "[ 0.1 -2. ]");
    EXPECT_EQ(shown(array_of<float>({1.25F, -10, NAN, -INFINITY})),
              "[  1.25 -10.      nan   -inf]");
    EXPECT_EQ(shown(array_of<float>({1.5e-5F, 200})), "[1.5e-05 2.0e+02]");
    EXPECT_EQ(shown(array_of<std::complex<float>>({{1, 2.5F}, {-0.5F, -1}})),
              "[ 1. +2.5j -0.5-1.j ]");
}

TEST_F(Printing, SummarisesALargeArray) {
    EXPECT_EQ(shown(counting({7, 200})[Slice{.step = -1}]),
              "[[1200 1201 1202 ... 1397 1398 1399]\n"
              " [1000 1001 1002 ... 1197 1198 1199]\n"
              " [ 800  801  802 ...  997  998  999]\n"
              " ...\n"
              " [ 400  401  402 ...  597  598  599]\n"
              " [ 200  201  202 ...  397  398  399]\n"
              " [   0    1    2 ...  197  198  199]]");
    // No device or host could hold all of these elements.
    Shape huge = Shape::filled(Dims::capacity - 1, 1);
    huge.push_back(std::int64_t{1} << 50);
    EXPECT_EQ(
        shown(counting(1).broadcast_to(huge)),
        std::string(Dims::capacity, '[') + "0 0 0 ... 0 0 0" + std::string(Dims::capacity, ']'));
}

TEST_F(Printing, YieldsToTheLeftShiftAndToAProgramsOwnOperators) {
    EXPECT_EQ(shown(counting(3) << 2), "[0 4 8]");
    EXPECT_EQ(own_operators::print_all(counting(3)), "array dims operand");
}

}  // namespace
}  // namespace anycl::test
