#include "array/expression/kernel_name.hpp"

#include <vector>

#include <gtest/gtest.h>

namespace anycl::test {
namespace {

using engine::Node;

/// A name depends on the kinds and the order of the nodes, and not on their edges.
std::string name_of_chain(const std::vector<Operation>& operations,
                          const std::vector<std::string_view>& reductions = {}) {
    std::vector<Node> nodes{{Node::Kind::array, DType::int32}, {Node::Kind::cast, DType::float32}};
    for (const Operation operation : operations) {
        nodes.push_back(
            {.kind = Node::Kind::operation, .dtype = DType::float32, .operation = operation});
    }
    return engine::kernel_name_of(nodes, reductions);
}

TEST(KernelName, HasEachOperationOnceInItsOrderAndNoCast) {
    using enum Operation;
    EXPECT_EQ(name_of_chain({multiply, add, sin}), "anycl_multiply_add_sin");
    EXPECT_EQ(name_of_chain({multiply, add, multiply, add}), "anycl_multiply_add");
}

TEST(KernelName, EndsInTheReductions) {
    using enum Operation;
    EXPECT_EQ(name_of_chain({}, {"sum"}), "anycl_sum");
    EXPECT_EQ(name_of_chain({subtract, square}, {"sum", "max", "sum"}),
              "anycl_subtract_square_sum_max");
}

TEST(KernelName, SaysHowAGraphWithoutOperationsMovesItsInput) {
    const auto name_of_one = [](Node::Kind kind) {
        return engine::kernel_name_of(std::array{Node{kind, DType::float32}});
    };
    EXPECT_EQ(name_of_one(Node::Kind::array), "anycl_copy");
    EXPECT_EQ(name_of_one(Node::Kind::scalar), "anycl_fill");
    EXPECT_EQ(name_of_chain({}), "anycl_astype");
}

TEST(KernelName, ShowsWhereItWasCut) {
    using enum Operation;
    const std::vector longest{floor_divide, reciprocal, logaddexp, remainder, heaviside};
    EXPECT_EQ(name_of_chain(longest),
              "anycl_floor_divide_reciprocal_logaddexp_remainder_heaviside");
    EXPECT_EQ(name_of_chain(longest, {"argmax"}),
              "anycl_floor_divide_reciprocal_logaddexp_remainder_etc_argmax");
}

}  // namespace
}  // namespace anycl::test
