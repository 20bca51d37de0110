// The pipelined product needs an NVIDIA GPU. Its trial and its fallback are tested on every device.
#include "algorithms/linalg/pipelined_product.hpp"

#include <cmath>

#include "algorithms/linalg/pipeline_program.hpp"
#include "algorithms/linalg/product_trial.hpp"
#include "algorithms/linalg/tiled_product.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

/// One work-item computes each tile, and reads ANYCL_EXCESS elements past the depth.
constexpr std::string_view plain_product = R"(
kernel void ANYCL_NAME(anycl_plan plan, global T* results, ANYCL_PARAMETERS) {
    ANYCL_BEGIN
    const anycl_task task = anycl_task_of(get_group_id(0), plan, origin, &indexer, results);
    for (int i = 0; i < task.left.lines; ++i) {
        for (int j = 0; j < task.right.lines; ++j) {
            T sum = 0;
            for (int k = 0; k < task.depth + ANYCL_EXCESS; ++k) {
                sum += task.left.corner[i * task.left.line_stride + k] *
                       (k < task.depth ? task.right.corner[k * task.right.depth_stride + j] : 0);
            }
            task.result[i * plan.right.lines + j] = sum;
        }
    }
})";

TEST(ProductTrial, PassesOnlyAKernelThatStaysInsideItsOperands) {
    const Array matrix(queue_with_variant("gpu"), {4, 4}, DType::float32);
    const engine::ProductLaunch launch(matrix, matrix);
    for (const int excess : {0, 1}) {
        const auto compiled =
            launch.stream.device_state().build(launch.source(plain_product, {{"EXCESS", excess}}));
        EXPECT_EQ(passes_product_trial(launch, compiled.kernels[0], {1, 2, 4, 11, true, false}),
                  excess == 0);
    }
}

TEST(ProductTrial, RefusesThePipelineOnADeviceWithoutIt) {
    const Array matrix(queue_with_variant("gpu"), {4, 4}, DType::float32);
    const engine::ProductLaunch launch(matrix, matrix);
    if (driver_under_test() != "pocl") GTEST_SKIP() << "only PoCL is known to reject PTX cleanly";
    EXPECT_FALSE(has_pipelined_product(launch.stream.device_state()));
    EXPECT_EQ(pipeline_program(launch, {{2, 2, 32, 32, 8, 4}, false, true, false}), nullptr);
}

struct Arithmetic {
    const char* name;
    DType dtype;
    int fraction_bits;
    bool allows_tf32;
};

class PipelinedProduct : public testing::TestWithParam<Arithmetic> {
protected:
    Queue queue = queue_with_variant("gpu");
    std::mt19937_64 random{2026};

    void SetUp() override {
        if (!has_pipelined_product(engine::device_state_of(Placement(queue))))
            GTEST_SKIP() << "the device has no pipelined product";
    }

    /// Returns small integers, whose sums are exact in float32, with NaNs all around them. The rows
    /// are aligned if `margin` is a multiple of 8.
    Array matrices(Shape shape, bool is_transposed = false, std::int64_t margin = 8) {
        const std::size_t last = shape.size() - 1;
        if (is_transposed) std::swap(shape[last - 1], shape[last]);
        std::vector<float> values(static_cast<std::size_t>(shape.product()));
        for (float& value : values) value = static_cast<float>(random() % 7) - 3;
        Shape framed = shape;
        framed[last - 1] += 2;
        framed[last] = shape[last] / 8 * 8 + 8 + 2 * margin;
        const Array inside =
            full(queue, framed, NAN, GetParam().dtype)
                .slice({Ellipsis{}, Slice{1, -1}, Slice{margin, margin + shape[last]}});
        inside.assign(to_device(queue, values).reshape(shape));
        return is_transposed ? swapaxes(inside, -1, -2) : inside;
    }

    static void expect_as_portable(const Array& left, const Array& right) {
        SCOPED_TRACE(text::concat(left.shape().to_string(), left.strides().to_string(), " @ ",
                                  right.shape().to_string(), right.strides().to_string()));
        const std::optional<Array> product =
            engine::pipelined_product(left, right, GetParam().allows_tf32);
        if (!product) FAIL() << "the pipeline was not used";
        const Array expected =
            engine::tiled_product(left.astype(DType::float32), right.astype(DType::float32))
                .astype(left.dtype());
        ASSERT_EQ(product->dtype(), expected.dtype());
        ASSERT_EQ(product->shape(), expected.shape());
        EXPECT_TRUE(
            all((*product == expected) | (isnan(*product) & isnan(expected))).item().as<bool>());
    }
};
INSTANTIATE_TEST_SUITE_P(, PipelinedProduct,
                         testing::Values(Arithmetic{"float16", DType::float16, 10, false},
                                         Arithmetic{"tf32", DType::float32, 23, true},
                                         Arithmetic{"float32", DType::float32, 23, false},
                                         Arithmetic{"float64", DType::float64, 52, false}),
                         [](const auto& arithmetic) { return arithmetic.param.name; });

TEST_P(PipelinedProduct, IsRightForEachTileAndTransposition) {
    // These take small tiles, split depths, one short slab, and large tiles.
    for (const auto& [rows, depth, columns] : {std::tuple{256, 64, 256},
                                               {193, 205, 131},
                                               {65, 5003, 68},
                                               {1100, 5, 1000},
                                               {2045, 301, 2044},
                                               {2045, 256, 2047},
                                               {2047, 128, 2040}}) {
        for (const int layout : {0, 1, 2, 3}) {
            expect_as_portable(matrices({rows, depth}, layout % 2 == 1),
                               matrices({depth, columns}, layout / 2 == 1));
        }
    }
}

TEST_P(PipelinedProduct, PacksWhatItCannotCopy) {
    expect_as_portable(matrices({1030, 77}, true, 3), matrices({77, 1025}, false, 1));
    expect_as_portable(matrices({1030, 77}, false, 3), matrices({77, 1025}, true, 1));
    expect_as_portable(matrices({1030, 80}).slice({Slice{{}, {}, -1}, Slice{{}, {}, 2}}),
                       flip(matrices({40, 1025})));
    expect_as_portable(matrices({1, 40}).broadcast_to({1030, 40}),
                       matrices({40, 1}).broadcast_to({40, 1025}));
    expect_as_portable(matrices({2, 1030, 40}),
                       matrices({40, 1025}, false, 1).broadcast_to({2, 40, 1025}));
}

TEST_P(PipelinedProduct, MultipliesStacks) {
    expect_as_portable(matrices({3, 1, 70, 600}).broadcast_to({3, 5, 70, 600}),
                       matrices({5, 600, 90}).broadcast_to({3, 5, 600, 90}));
    expect_as_portable(matrices({2, 40, 4000}), flip(matrices({2, 4000, 50}), 0));
}

TEST_P(PipelinedProduct, KeepsInfinitiesAndNaNsInTheirLines) {
    const Array left = matrices({193, 205});
    const Array right = matrices({205, 131});
    left.slice({192, 204}).assign(INFINITY);
    left.slice({7, 0}).assign(NAN);
    right.slice({204, 130}).assign(-INFINITY);
    right.slice({100, 64}).assign(NAN);
    expect_as_portable(left, right);
}

TEST_P(PipelinedProduct, KeepsAllBitsOfItsFactorsUnlessTf32IsAllowed) {
    const DType dtype = GetParam().dtype;
    const double factor = 2 - std::ldexp(1.0, -GetParam().fraction_bits);
    const Array left = full(queue, {192, 192}, factor, dtype);
    const Array identity = eye(queue, {192, 192}, dtype);
    const auto expect_all = [](const Array& product, double value) {
        EXPECT_EQ(product.to_vector<double>(), std::vector<double>(product.size(), value));
    };
    const double allowed = GetParam().allows_tf32 ? 2 : factor;
    expect_all(matmul(left, identity, {.allow_tf32 = GetParam().allows_tf32}), allowed);
    {
        const AllowTf32 scope(GetParam().allows_tf32);
        expect_all(dot(identity, left), allowed);
        expect_all(matmul(left, identity, {.allow_tf32 = false}), factor);
    }
    expect_all(matmul(left, identity), factor);
}

}  // namespace
}  // namespace anycl::test
