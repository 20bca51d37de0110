// The expression graph that eager operations and fuse() share.
#include "array/codegen/expr_emitter.hpp"
#include "array/expression/lowering.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::ExprGraph;
using testing::ElementsAre;

struct Expressions : testing::Test {
    Queue queue = queue_with_variant("cpu");
    Array bytes = to_device(queue, std::vector<std::uint8_t>{0, 7, 200});
    Array floats = to_device(queue, std::vector<float>{1, 4, 9});
    const engine::DeviceState& device_state = engine::device_state_of(floats.placement());

    /// Returns the key under which the kernel for `left operation right` is cached.
    engine::CacheKey key_for(Operation operation, const Operand& left, const Operand& right) const {
        const std::array operands{left, right};
        ExprGraph graph(operands, device_state);
        graph.apply(operation, {graph.operand(0), graph.operand(1)});
        engine::CacheKey key("test");
        append_to(key, graph.nodes());
        return key;
    }
};

TEST_F(Expressions, MakeEqualSubexpressionsOnce) {
    const std::array<Operand, 3> operands{bytes, floats, 2};
    ExprGraph graph(operands, device_state);
    const auto scaled_sum = [&] {
        const auto sum = graph.apply(Operation::add, {graph.operand(0), graph.operand(1)});
        return graph.apply(Operation::multiply, {sum, graph.operand(2)});
    };
    const engine::NodeId first = scaled_sum().node;
    // There are three inputs, a cast of the bytes, and two operations.
    EXPECT_EQ(graph.nodes().size(), 6);
    EXPECT_EQ(scaled_sum().node, first);
    EXPECT_EQ(graph.nodes().size(), 6);
}

TEST_F(Expressions, ShareAKernelOnlyIfTheirStructureIsEqual) {
    const engine::CacheKey halving = key_for(Operation::divide, floats, 2);
    EXPECT_EQ(key_for(Operation::divide, floats.reshape({3, 1}), 0.75), halving);
    EXPECT_NE(key_for(Operation::divide, 2, floats), halving);
    EXPECT_NE(key_for(Operation::multiply, floats, 2), halving);
    EXPECT_NE(key_for(Operation::divide, floats, floats), halving);
    EXPECT_NE(key_for(Operation::divide, floats.view(DType::int32), Scalar::typed(2.0F)), halving);
}

TEST_F(Expressions, TakeTheirCostFromTheTable) {
    const auto cost_of = [&](Operation operation, const Array& array) {
        engine::KernelSpec spec;
        engine::ExprEmitter(spec).function(operation, array.dtype());
        return spec.cost;
    };
    EXPECT_EQ(cost_of(Operation::absolute, floats), 1);
    EXPECT_LT(cost_of(Operation::add, floats), cost_of(Operation::sin, floats));
    EXPECT_LT(cost_of(Operation::power, floats), cost_of(Operation::power, bytes));
}

TEST_F(Expressions, HaveACostForEachKindThatTheyTake) {
    for (const engine::OperationInfo& info : engine::operation_table) {
        for (const DType dtype : {DType::int32, DType::float32, DType::complex64}) {
            const std::string_view expression = info.expression_for(dtype);
            if (expression.empty() || expression == "!") continue;
            EXPECT_GT(info.cost_for(dtype), 0) << info.name << " of " << dtype.name();
        }
    }
}

TEST_F(Expressions, ClipAlikeWhenEagerAndFused) {
    const Fused by_constants = fuse([](const Expr& x) { return clip(x, -5, 100); });
    const Fused by_arguments = fuse([](const Expr& x, const Expr& lowest, const Expr& highest) {
        return clip(x, lowest, highest);
    });
    for (const Array& clipped : {clip(bytes, -5, 100), clip(bytes, std::nullopt, 100),
                                 by_constants(bytes), by_arguments(bytes, -5, 100)}) {
        EXPECT_EQ(clipped.dtype(), DType::uint8);
        EXPECT_THAT(clipped.to_vector<int>(), ElementsAre(0, 7, 100));
    }
    // The same types need another kernel here, as another bound is dropped.
    EXPECT_THAT(by_arguments(bytes, 5, 300).to_vector<int>(), ElementsAre(5, 7, 200));
    EXPECT_ERROR(by_arguments(bytes, 300, 400), "300 is out of bounds for uint8");
    EXPECT_ERROR(clip(bytes, 300, 400), "300 is out of bounds for uint8");
}

TEST_F(Expressions, FollowAScalarArgumentsValueWhenFused) {
    const Fused below = fuse([](const Expr& x, const Expr& limit) { return x < limit; });
    EXPECT_THAT(below(bytes, 100).to_vector<int>(), ElementsAre(1, 1, 0));
    EXPECT_THAT(below(bytes, 300).to_vector<int>(), ElementsAre(1, 1, 1));
    EXPECT_THAT(below(bytes, -1).to_vector<int>(), ElementsAre(0, 0, 0));
    EXPECT_THAT(below(bytes, 5).to_vector<int>(), ElementsAre(1, 0, 0));

    const Fused raise = fuse([](const Expr& x, const Expr& exponent) { return pow(x, exponent); });
    EXPECT_THAT(raise(floats, 2.0).to_vector<float>(), ElementsAre(1, 16, 81));
    EXPECT_THAT(raise(floats, 0.5).to_vector<int>(), ElementsAre(1, 2, 3));
    EXPECT_ERROR(raise(bytes.view(DType::int8), -1), "negative integer power");
}

TEST_F(Expressions, PassARepeatedConstantOnce) {
    const Fused count_up = fuse([](Expr x) {
        for (std::size_t step = 0; step < 2 * engine::max_kernel_args; ++step) x = x + 1;
        return x;
    });
    EXPECT_THAT(count_up(floats).to_vector<float>(), ElementsAre(257, 260, 265));
}

TEST_F(Expressions, RefuseWhatAFusedFunctionCannotDo) {
    EXPECT_ERROR(Fused({Expr::argument(2)}, 2), "uses the one at position 2");
    EXPECT_ERROR(sum(Expr::argument(0), {.initial = 1}), "takes no `initial`");
}

}  // namespace
}  // namespace anycl::test
