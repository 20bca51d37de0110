// A reduction has the same bits whether its operand is stored or computed in its kernel.
#include <cmath>

#include "algorithms/reduce/deferred_reduction.hpp"
#include "array/expression/lowering.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::ReduceOp;

struct ReductionOrder : InEachVariant {
    /// Returns numbers of many magnitudes, whose sum depends on the order in which they are added.
    Array noise(const Shape& shape) {
        std::uniform_real_distribution<float> pick(-1, 1);
        std::vector<float> values(static_cast<std::size_t>(shape.product()));
        for (float& value : values)
            value = std::ldexp(pick(random), static_cast<int>(random() % 9));
        return to_device(queue, values).reshape(shape);
    }

    /// Reduces `x * y`, `x - y`, `x + y` and so on in one kernel, one for each of the `ops`, and
    /// compares each result with that of its stored operand. `x` is read with the `shifts`.
    static void expect_same_bits(const Array& x, const Array& y, const Axes& axes,
                                 const std::vector<ReduceOp>& ops, Order order = Order::c,
                                 const Dims* shifts = nullptr) {
        using namespace engine;
        const std::array<Operand, 2> operands{x, y};
        const Shape shape = shape_of(operands);
        SCOPED_TRACE(text::concat(shape.to_string(), " along ", axes.to_string()));
        ExprGraph graph(operands, device_state_of(x.placement()));
        const std::array values{graph.operand(0), graph.operand(1)};
        std::vector<KernelArg> inputs{x, y};
        inputs[0].shifts = shifts;

        constexpr Operation operations[] = {Operation::multiply, Operation::subtract,
                                            Operation::add, Operation::maximum};
        const ReduceOptions options{.axes = axes, .keep_dims = true};
        std::vector<Array> results(ops.size());
        std::vector<ReduceOutput> outputs;
        std::vector<NodeId> nodes;
        AxisSet reduced = 0;
        for (std::size_t i = 0; i < ops.size(); ++i) {
            const TypedReduction reduction(ops[i], x.dtype(), {}, graph.device_state());
            const ReducedShape shapes = reduction.shape_for(shape, options);
            reduced = shapes.axes;
            results[i] = Array(x.placement(), shapes.kept, reduction.result_type());
            nodes.push_back(graph.node_of(graph.apply(operations[i], values)));
            outputs.push_back({reduction, nodes[i], &results[i]});
        }
        std::vector<Array> stored(ops.size());
        std::vector<KernelArg> args = inputs;
        for (Array& array : stored) {
            array = Array(x.placement(), shape, x.dtype(), order);
            args.emplace_back(array);
        }
        launch_expression(graph.nodes(), nodes, x.placement(), args);

        const bool is_fused =
            launch_reductions(graph.nodes(), inputs, x.placement(), shape, stored[0].strides(),
                              reduced, outputs, BuildTime::now);
        // On llvmpipe and Apple's CPU, a kernel's work-groups are too small for the GPU's plan.
        ASSERT_TRUE(is_fused || graph.device_state().traits.tuning.avoids_padding ||
                    !test::has_groups(x.queue()));
        for (std::size_t i = 0; is_fused && i < ops.size(); ++i) {
            const Array expected = reduce_array(ops[i], stored[i], options);
            EXPECT_TRUE(bytes_of(results[i]) == bytes_of(expected)) << name_of(ops[i]);
        }
    }

    static std::vector<std::uint8_t> bytes_of(const Array& array) {
        return array.reshape(-1).view(DType::uint8).to_vector<std::uint8_t>();
    }

    /// Both variants split so many elements, and a CPU no longer counts them as few.
    const int many = large_unless_simulated(140'000, 20'000);
};
INSTANTIATE_TEST_SUITE_P(, ReductionOrder, testing::Values("cpu", "gpu"),
                         [](const auto& variant) { return variant.param; });

TEST_P(ReductionOrder, IgnoresAlignment) {
    const Array x = noise(many + 3);
    for (const int size : {5, 43, 1100, many})
        expect_same_bits(x.slice(Slice{1, size + 1}), noise(size), 0, {ReduceOp::sum});
}

TEST_P(ReductionOrder, IgnoresWhetherDimensionsMerge) {
    for (const int columns : {3, 37, 1301}) {
        const int rows = many / columns;
        expect_same_bits(noise({rows, 1}), noise(columns), {0, 1}, {ReduceOp::mean});
    }
    expect_same_bits(noise({many / 1000, 1, 50}), noise({20, 1}), 0, {ReduceOp::sum});
}

TEST_P(ReductionOrder, FollowsTheStoredLayout) {
    const Array x = noise({many / 700, 700});
    const Array y = noise({700, many / 700}).transpose();
    expect_same_bits(x, y, 1, {ReduceOp::sum}, Order::fortran);
    expect_same_bits(x, y, {0, 1}, {ReduceOp::sum}, Order::fortran);
}

TEST_P(ReductionOrder, IgnoresTheOtherReductionsInTheKernel) {
    const Array x = noise({2, many / 2});
    const Array y = noise(many / 2);
    expect_same_bits(x, y, 1, {ReduceOp::sum, ReduceOp::max, ReduceOp::any, ReduceOp::mean});
    expect_same_bits(x, y, 1, {ReduceOp::argmax, ReduceOp::argmin});
    expect_same_bits(noise({many / 70, 70}), noise(70), 0, {ReduceOp::max, ReduceOp::sum});
}

TEST_P(ReductionOrder, IgnoresWhetherTheQueueIsInOrder) {
    constexpr cl_command_queue_properties out_of_order = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if ((queue.device().info<CL_DEVICE_QUEUE_PROPERTIES>() & out_of_order) == 0)
        GTEST_SKIP() << "the device has no out-of-order queues";
    const Placement other(Queue(queue.context(), queue.device(), out_of_order));
    for (const int rows : {1, 2}) {
        const Array x = noise({rows, many});
        EXPECT_TRUE(bytes_of(sum(x, {.axes = 1})) ==
                    bytes_of(sum(x.with_placement(other), {.axes = 1})));
    }
}

TEST_P(ReductionOrder, HoldsForShiftedInputs) {
    const Array x = noise({many / 350, 350});
    const Dims shifts{7, 101};
    for (const int axis : {0, 1})
        expect_same_bits(x, noise(350), axis, {ReduceOp::sum}, Order::c, &shifts);
}

TEST_P(ReductionOrder, HoldsInTheKernelsForShortRows) {
    if (driver_under_test() == "oclgrind") GTEST_SKIP() << "these kernels need large arrays";
    for (const int length : {3, 14}) {
        const int rows = 270'000 / length / 5;
        const Array x = noise({rows, 1, length});
        const Array y = noise({5, length});
        expect_same_bits(x, y, 2, {ReduceOp::sum});
        // A quarter of the rows are too few for such a kernel, and must get the same sums.
        const Array products = x * y;
        const Slice some{rows - rows / 4, rows};
        EXPECT_TRUE(bytes_of(sum(products, {.axes = 2}).slice(some)) ==
                    bytes_of(sum(products.slice(some), {.axes = 2})));
    }
}

}  // namespace
}  // namespace anycl::test
