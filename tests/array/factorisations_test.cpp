// The C++ interface of the factorisations, and the system's LAPACK behind it. Python's tests check
// the kernels.
#include <complex>

#include <anycl/array/linalg.hpp>
#include <anycl/array/polynomial_fitting.hpp>

#include "algorithms/lapack/host_lapack.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

class Factorisations : public testing::TestWithParam<DType::Code> {
protected:
    void SetUp() override {
        if (!engine::find_host_lapack()) GTEST_SKIP() << "the host has no LAPACK";
    }

    Array random_matrices(const Shape& shape) {
        std::vector<float> parts(static_cast<std::size_t>(shape.product()) * (is_complex ? 2 : 1));
        for (float& part : parts) part = std::normal_distribution<float>()(random);
        return to_device(queue, parts).view(GetParam()).reshape(shape);
    }
    static Array adjoint(const Array& matrices) { return matrix_transpose(conjugate(matrices)); }

    /// The host compares, so that the test builds few kernels.
    static void expect_near(const Array& got, const Array& expected) {
        const auto left = got.to_vector<std::complex<float>>();
        const auto right = expected.broadcast_to(got.shape()).to_vector<std::complex<float>>();
        for (std::size_t i = 0; i < left.size(); ++i) ASSERT_LT(std::abs(left[i] - right[i]), 1e-3);
    }

    Queue queue = queue_with_variant("cpu");
    std::mt19937 random{2026};
    bool is_complex = GetParam() == DType::complex64;
};
INSTANTIATE_TEST_SUITE_P(, Factorisations, testing::Values(DType::float32, DType::complex64),
                         [](const auto& type) { return DType(type.param).name(); });

TEST_P(Factorisations, SolveSquareSystems) {
    const Array a = random_matrices({2, 4, 4});
    const Array b = random_matrices({2, 4, 3});
    expect_near(matmul(a, linalg::solve(a, b)), b);
    expect_near(linalg::det(a) * linalg::det(linalg::inv(a)), ones(queue, 2, GetParam()));
    const auto [sign, logarithm] = linalg::slogdet(a);
    expect_near(sign * exp(logarithm), prod(linalg::eigvals(a), {.axes = -1}));

    const Array hermitian = matmul(a, adjoint(a).contiguous());
    const Array lower = linalg::cholesky(hermitian);
    expect_near(matmul(lower, adjoint(lower).contiguous()), hermitian);
    expect_near(linalg::cholesky(hermitian, true), adjoint(lower));
}

TEST_P(Factorisations, RebuildTheMatrix) {
    for (const Shape& shape : {Shape{2, 5, 3}, Shape{2, 3, 5}}) {
        const Array a = random_matrices(shape);
        for (const auto mode : {linalg::QrMode::reduced, linalg::QrMode::complete}) {
            const auto [q, r] = linalg::qr(a, mode);
            expect_near(matmul(q, r), a);
        }
        const auto [u, s, vh] = linalg::svd(a, {.full_matrices = false});
        expect_near(matmul(u * expand_dims(s, 1), vh), a);
        expect_near(linalg::svd(a).s, linalg::svdvals(a));
    }
}

TEST_P(Factorisations, FindEigenvectors) {
    const Array a = random_matrices({2, 5, 5});
    const auto [values, vectors] = linalg::eig(a);
    expect_near(matmul(a, vectors), vectors * expand_dims(values, 1));
    const Array hermitian = a + adjoint(a);
    const linalg::Eigensystem real = linalg::eigh(triu(hermitian), true);
    expect_near(matmul(hermitian, real.vectors), real.vectors * expand_dims(real.values, 1));
}

TEST_P(Factorisations, FindLeastSquares) {
    for (const Shape& shape : {Shape{6, 3}, Shape{3, 6}}) {
        const Array a = random_matrices(shape);
        const Array b = random_matrices({shape[0], 2});
        const linalg::LeastSquares fit = linalg::lstsq(a, b);
        EXPECT_EQ(fit.rank, 3);
        EXPECT_EQ(fit.residuals.size(), shape[0] == 6 ? 2 : 0);
        expect_near(fit.solution, matmul(linalg::pinv(a), b));
    }
}

TEST(Polynomials, ComeFromTheirRootsAndSamples) {
    if (!engine::find_host_lapack()) GTEST_SKIP() << "the host has no LAPACK";
    const Queue queue = queue_with_variant("cpu");
    const Array x = to_device(queue, std::vector<float>{1, 2, 4});
    EXPECT_EQ(poly(x).to_vector<float>(), (std::vector<float>{1, -7, 14, -8}));
    EXPECT_NEAR(roots(poly(x)).to_vector<float>().at(0), 4, 1e-5);
    EXPECT_NEAR(polyfit(x, 3 * x + 1, 1).fit.solution.to_vector<float>().at(0), 3, 1e-5);
}

struct WithoutLapack : testing::Test {
    WithoutLapack() { engine::lapack_of_binding = nullptr; }
    ~WithoutLapack() override { engine::lapack_of_binding.reset(); }

    Queue queue = queue_with_variant("cpu");
    Array a = to_device(queue, std::vector<float>{1, 3, 2, 2}).reshape({2, 2});
};

TEST_F(WithoutLapack, ACpuRunsTheKernels) {
    const Array b = to_device(queue, std::vector<float>{7, 6});
    EXPECT_EQ(linalg::solve(a, b).to_vector<float>(), (std::vector<float>{1, 2}));

    const linalg::Lu lu = linalg::lu_factor(a);
    EXPECT_EQ(lu.factors().to_vector<float>(), (std::vector<float>{2, 2, 0.5, 2}));
    EXPECT_EQ(lu.permutation().to_vector<int>(), (std::vector{1, 0}));
    EXPECT_EQ(linalg::lu_solve(lu, b).to_vector<float>(), (std::vector<float>{1, 2}));
    try {
        linalg::inv(a * 0);
        ADD_FAILURE() << "a singular matrix was inverted";
    } catch (const ArrayError& error) {
        EXPECT_EQ(error.kind(), ArrayError::Kind::linear_algebra);
    }
}

TEST_F(WithoutLapack, SvdSaysWhatToInstall) {
    try {
        linalg::svd(a);
        ADD_FAILURE() << "svd ran";
    } catch (const Error& error) {
        EXPECT_TRUE(text::contains(error.what(), "svd needs LAPACK"));
        EXPECT_TRUE(text::contains(error.what(), "OpenBLAS"));
    }
}

}  // namespace
}  // namespace anycl::test
