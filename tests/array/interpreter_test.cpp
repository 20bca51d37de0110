// The interpreter must compute the same bits as the special kernel of each graph.
#include "array/interpreter/interpreter.hpp"

#include <cmath>
#include <cstring>
#include <deque>
#include <limits>
#include <numeric>

#include "array/expression/lowering.hpp"
#include "array/interpreter/instruction_set.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::KernelArg;
using engine::no_node;
using engine::Node;
using engine::NodeId;

constexpr DType::Code interpreted_dtypes[] = {DType::boolean, DType::uint8,   DType::int32,
                                              DType::int64,   DType::float32, DType::float64};

/// A graph with its arguments, written node by node.
struct TestGraph {
    NodeId add(const Node& node) {
        nodes.push_back(node);
        return static_cast<NodeId>(nodes.size() - 1);
    }
    NodeId input(const Array& array, const Dims& shifts = {}) {
        args.emplace_back(arrays.emplace_back(array));
        if (!shifts.empty()) args.back().shifts = &all_shifts.emplace_back(shifts);
        return add({Node::Kind::array, array.dtype()});
    }
    NodeId input(const Scalar& scalar) {
        args.emplace_back(scalars.emplace_back(scalar));
        return add({Node::Kind::scalar, scalar.dtype()});
    }
    NodeId apply(Operation operation, NodeId first, NodeId second = no_node) {
        const engine::OperationInfo& info = engine::info_of(operation);
        return add({Node::Kind::operation,
                    info.result_dtype(nodes[first].dtype),
                    {first, info.operands == 2 ? second : no_node, no_node},
                    operation});
    }
    NodeId cast(NodeId node, DType dtype) {
        return nodes[node].dtype == dtype
                   ? node
                   : add({Node::Kind::cast, dtype, {node, no_node, no_node}});
    }

    std::vector<Node> nodes;
    std::vector<KernelArg> args;
    std::deque<Array> arrays;
    std::deque<Scalar> scalars;
    std::deque<Dims> all_shifts;
};

/// Returns each element's bits. All NaNs count as one, as compilers may swap an operation's
/// operands.
std::vector<std::uint64_t> element_bits(const Array& array) {
    const Array packed = array.copy(Order::c);
    std::vector<std::uint64_t> bits =
        packed.view(engine::bits_of(array.dtype())).to_vector<std::uint64_t>();
    if (!array.dtype().is_inexact()) return bits;
    const bool is_single = array.dtype() == DType::float32;
    const std::uint64_t infinity = is_single ? 0x7F800000 : 0x7FF0000000000000;
    const std::uint64_t magnitude = is_single ? 0x7FFFFFFF : 0x7FFFFFFFFFFFFFFF;
    for (std::uint64_t& element : bits) {
        if ((element & magnitude) > infinity) element = magnitude;
    }
    return bits;
}

struct Interpreter : InEachVariant {
    Placement placement{queue};
    engine::DeviceState& device_state = engine::device_state_of(placement);

    std::size_t pick(std::size_t count) { return random() % count; }

    std::vector<DType> dtypes() const {
        std::vector<DType> all(std::begin(interpreted_dtypes), std::end(interpreted_dtypes));
        if (!has_float64()) all.pop_back();
        return all;
    }

    /// Returns numbers of all sizes, with the awkward ones of the type among them.
    template <typename Element>
    Array awkward_vector(std::int64_t count) {
        using Limits = std::numeric_limits<Element>;
        const Element awkward[] = {0,
                                   1,
                                   2,
                                   static_cast<Element>(-1),
                                   Limits::max(),
                                   Limits::lowest(),
                                   Limits::infinity(),
                                   Limits::quiet_NaN(),
                                   Limits::denorm_min(),
                                   static_cast<Element>(-0.0)};
        std::vector<Element> values = random_values<Element>(count, -100000, 100000);
        for (Element& value : values) {
            if constexpr (std::is_floating_point_v<Element>)
                value = std::ldexp(value / 99991, static_cast<int>(pick(24)) - 8);
            if (pick(4) == 0) value = awkward[pick(std::size(awkward))];
        }
        return to_device(queue, values);
    }

    Array awkward_array(const Shape& shape, DType dtype) {
        const std::int64_t count = shape.product();
        if (dtype == DType::int32) return awkward_vector<std::int32_t>(count).reshape(shape);
        if (dtype == DType::int64) return awkward_vector<std::int64_t>(count).reshape(shape);
        if (dtype == DType::float32) return awkward_vector<float>(count).reshape(shape);
        if (dtype == DType::float64) return awkward_vector<double>(count).reshape(shape);
        // A boolean's byte may hold any number.
        return awkward_vector<std::uint8_t>(count).view(dtype).reshape(shape);
    }

    /// Returns an array that broadcasts to the shape, with gaps, reversed axes or another order.
    Array awkward_view(Shape shape, DType dtype, bool may_broadcast) {
        Dims strides = shape;
        std::int64_t span = 1;
        std::int64_t first = 0;
        const std::size_t innermost = pick(shape.size());
        for (std::size_t i = 0; i < shape.size(); ++i) {
            const std::size_t axis = (innermost + shape.size() - i) % shape.size();
            if (may_broadcast && pick(5) == 0) shape[axis] = 1;
            if (pick(4) == 0) span *= 2;
            const bool is_reversed = pick(4) == 0;
            strides[axis] = (is_reversed ? -span : span) * dtype.size();
            if (is_reversed) first += (shape[axis] - 1) * span;
            span *= shape[axis];
        }
        return awkward_array({span}, dtype)[{Slice{first, span}}].as_strided(shape, strides);
    }

    void expect_same_bits(const TestGraph& graph, const std::vector<NodeId>& outputs,
                          const Shape& shape, bool has_awkward_outputs = false) {
        const auto bytecode = engine::bytecode_for(graph.nodes, outputs);
        ASSERT_TRUE(bytecode);
        const auto results_of = [&](const auto& run) {
            std::deque<Array> results;
            std::vector<KernelArg> args = graph.args;
            for (const NodeId output : outputs) {
                const DType dtype = graph.nodes[output].dtype;
                args.emplace_back(results.emplace_back(has_awkward_outputs
                                                           ? awkward_view(shape, dtype, false)
                                                           : Array(placement, shape, dtype)));
            }
            run(args);
            return results;
        };
        const auto interpreted = results_of(
            [&](const auto& args) { ASSERT_TRUE(engine::interpret(*bytecode, placement, args)); });
        const auto compiled = results_of([&](const auto& args) {
            device_state.eager_builds = engine::DeviceState::all_builds;
            engine::launch_expression(graph.nodes, outputs, placement, args);
            device_state.eager_builds = 0;
        });
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            const Node& node = graph.nodes[outputs[i]];
            EXPECT_EQ(element_bits(interpreted[i]), element_bits(compiled[i]))
                << "output " << i << ", a " << node.dtype.name() << " from "
                << (node.kind == Node::Kind::operation ? engine::info_of(node.operation).name
                                                       : "no operation");
        }
    }

    static std::vector<Operation> operations_for(DType dtype) {
        std::vector<Operation> operations;
        for (std::size_t row = 0; row < std::size(engine::operation_table); ++row) {
            const auto operation = static_cast<Operation>(row);
            const Node node{.kind = Node::Kind::operation,
                            .dtype = engine::info_of(operation).result_dtype(dtype),
                            .operation = operation};
            if (engine::opcode_for(node, dtype)) operations.push_back(operation);
        }
        return operations;
    }

    /// OpenCL leaves the cast of a real number to an integer undefined outside the integer's range.
    static NodeId defined_cast(TestGraph& graph, NodeId node, DType dtype) {
        const DType from = graph.nodes[node].dtype;
        if (from.is_inexact() && dtype.is_integer()) {
            const NodeId limit = graph.input(Scalar(1e9).to(from));
            const NodeId fits =
                graph.apply(Operation::less, graph.apply(Operation::absolute, node), limit);
            node = graph.add({Node::Kind::select, from, {fits, node, limit}});
        }
        return graph.cast(node, dtype);
    }

protected:
    void SetUp() override {
        if (device_state.traits.tuning.max_interpreted_elements == 0)
            GTEST_SKIP() << "this device interprets nothing";
        device_state.eager_builds = 0;
    }
};
INSTANTIATE_TEST_SUITE_P(, Interpreter, testing::Values("cpu", "gpu"),
                         [](const auto& variant) { return variant.param; });

TEST_P(Interpreter, AgreesOnEveryInstruction) {
    const Shape shape{large_unless_simulated(1000, 70)};
    for (const DType dtype : dtypes()) {
        SCOPED_TRACE(dtype.name());
        TestGraph graph;
        const NodeId x = graph.input(awkward_array(shape, dtype));
        const NodeId y = graph.input(awkward_array(shape, dtype));
        const NodeId scalar = graph.input(Scalar(1).to(dtype));
        std::vector<NodeId> outputs{
            graph.add({Node::Kind::select, dtype, {graph.cast(y, DType::boolean), x, scalar}})};
        for (const DType to : dtypes()) outputs.push_back(defined_cast(graph, x, to));
        for (const Operation operation : operations_for(dtype))
            outputs.push_back(graph.apply(operation, x, y));
        const std::size_t at_once = engine::max_interpreted_arrays - 2;
        for (std::size_t first = 0; first < outputs.size(); first += at_once) {
            const auto part =
                std::span(outputs).subspan(first, std::min(at_once, outputs.size() - first));
            expect_same_bits(graph, {part.begin(), part.end()}, shape);
        }
    }
}

TEST_P(Interpreter, AgreesOnRandomGraphsAndLayouts) {
    const char* wanted = std::getenv("ANYCL_TEST_RANDOM_GRAPHS");
    const int rounds = text::parse<int>(wanted ? wanted : "").value_or(4);
    const std::vector<Shape> shapes{{517}, {3, 150}, {41, 7}, {4, 1, 5, 6}};
    const std::vector<DType> all = dtypes();
    for (int round = 0; round < rounds; ++round) {
        SCOPED_TRACE(round);
        const Shape& shape = shapes[round % shapes.size()];
        TestGraph graph;
        std::vector<NodeId> values;
        for (int i = 0; i < 5; ++i) {
            const Array view = awkward_view(shape, all[pick(all.size())], true);
            Dims shifts = view.shape();
            for (std::int64_t& shift : shifts)
                shift = pick(2) == 0 ? 0 : static_cast<std::int64_t>(pick(shift));
            values.push_back(graph.input(view, pick(3) == 0 ? shifts : Dims()));
        }
        // Each step replaces one of the values, so all that is computed reaches an output.
        for (int step = 0; step < 16; ++step) {
            const DType dtype = all[2 + pick(all.size() - 2)];
            NodeId& replaced = values[pick(values.size())];
            const NodeId first = defined_cast(graph, replaced, dtype);
            const NodeId second = pick(3) == 0
                                      ? graph.input(Scalar(2.5 + step).to(dtype))
                                      : defined_cast(graph, values[pick(values.size())], dtype);
            const std::vector<Operation> operations = operations_for(dtype);
            replaced = graph.apply(operations[pick(operations.size())], first, second);
            if (graph.nodes[replaced].dtype == DType::boolean)
                replaced = graph.add({Node::Kind::select, dtype, {replaced, first, second}});
        }
        expect_same_bits(graph, values, shape, true);
    }
}

TEST_P(Interpreter, LoadsEveryInputBeforeItStores) {
    const Array x = to_device(queue, std::vector{1, 2, 3});
    const Array y = to_device(queue, std::vector{4, 5, 6});
    TestGraph graph;
    const std::vector outputs{graph.input(x), graph.input(y)};
    graph.args.insert(graph.args.end(), {y, x});
    ASSERT_TRUE(engine::interpret(engine::bytecode_for(graph.nodes, outputs).value(), placement,
                                  graph.args));
    EXPECT_THAT(x.to_vector<int>(), testing::ElementsAre(4, 5, 6));
    EXPECT_THAT(y.to_vector<int>(), testing::ElementsAre(1, 2, 3));
}

TEST_P(Interpreter, TakesMoreScalarsThanItHasRegistersOverManyChunks) {
    std::vector<std::int64_t> expected(
        static_cast<std::size_t>(large_unless_simulated(40001, 300)));
    std::iota(expected.begin(), expected.end(), 0);
    const Array x = to_device(queue, expected);
    TestGraph graph;
    NodeId total = graph.input(x);
    for (std::int64_t step = 0; step < 36; ++step) {
        total = graph.apply(Operation::add, total, graph.input(Scalar::typed(step << 33)));
        for (std::int64_t& element : expected) element += step << 33;
    }
    graph.args.emplace_back(x);
    ASSERT_TRUE(engine::interpret(engine::bytecode_for(graph.nodes, {&total, 1}).value(), placement,
                                  graph.args));
    EXPECT_EQ(x.to_vector<std::int64_t>(), expected);
}

TEST_P(Interpreter, LeavesToASpecialKernelWhatItCannotHold) {
    const Array x = to_device(queue, std::vector{1, 2, 3});
    const auto has_bytecode = [&](std::size_t arrays, std::size_t temporaries) {
        TestGraph graph;
        std::vector<NodeId> terms;
        for (std::size_t i = 0; i < arrays; ++i) terms.push_back(graph.input(x));
        for (std::size_t i = 0; i < temporaries; ++i)
            terms.push_back(graph.apply(Operation::negative, 0));
        NodeId total = 0;
        for (const NodeId term : terms) total = graph.apply(Operation::add, total, term);
        return engine::bytecode_for(graph.nodes, {&total, 1}).has_value();
    };
    EXPECT_TRUE(has_bytecode(engine::max_interpreted_arrays - 1, 0));
    EXPECT_FALSE(has_bytecode(engine::max_interpreted_arrays, 0));
    EXPECT_TRUE(has_bytecode(1, engine::register_count - 2));
    EXPECT_FALSE(has_bytecode(1, engine::register_count - 1));

    // This graph has bytecode, but more than a kernel's arguments hold.
    TestGraph graph;
    NodeId value = graph.input(x);
    for (int step = 0; step < 1001; ++step) value = graph.apply(Operation::negative, value);
    graph.args.emplace_back(x);
    EXPECT_FALSE(engine::interpret(engine::bytecode_for(graph.nodes, {&value, 1}).value(),
                                   placement, graph.args));
    EXPECT_THAT(x.to_vector<int>(), testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace anycl::test
