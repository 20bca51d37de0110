#include <anycl/array/contractions.hpp>

#include "fixture.hpp"

namespace anycl::test {
namespace {

TEST(Contractions, MultiplyAsTheSubscriptsSay) {
    const Queue queue = queue_with_variant("cpu");
    const Array a = to_device(queue, std::vector<float>{1, 2, 3, 4}).reshape({2, 2});
    EXPECT_EQ(einsum("ij,jk->ik", {a, a}).to_vector<float>(), (std::vector<float>{7, 10, 15, 22}));
    EXPECT_EQ(einsum("ii->i", {a}).storage(), a.storage());
    EXPECT_EQ(kron(a[0], a[1]).to_vector<float>(), (std::vector<float>{3, 4, 6, 8}));
    EXPECT_EQ(cross(a[0], a[1]).item().as<float>(), -2);
    EXPECT_THROW(einsum("ij,jk", {a}), ArrayError);
    EXPECT_THROW(einsum("ij,jk", {a, a}, {.path = ContractionPath{{0}}}), ArrayError);
}

TEST(Contractions, ApplyAChainOfMatricesToTheVector) {
    const auto steps = einsum_path("ij,jk,k", {{50, 60}, {60, 70}, {70}});
    ASSERT_EQ(steps.size(), 2U);
    EXPECT_EQ(steps[0].positions, (std::vector<std::int64_t>{1, 2}));
    EXPECT_EQ(steps[0].subscripts, "jk,k->j");
    EXPECT_EQ(steps[1].products, 3000);
    EXPECT_EQ(steps[1].size, 50);
}

}  // namespace
}  // namespace anycl::test
