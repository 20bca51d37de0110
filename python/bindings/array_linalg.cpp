// The submodule `_core.linalg`: matrix factorisations, and what follows from them.
#include <anycl/array/linalg.hpp>
#include <anycl/array/polynomial_fitting.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "numpy_lapack.hpp"

namespace anycl::python {
namespace {

/// Returns the arrays as a tuple, with None for a null one.
template <typename... Arrays>
nb::tuple tuple_of_results(const Arrays&... arrays) {
    return nb::make_tuple((arrays.storage() ? wrap(arrays) : nb::none())...);
}

/// Converts a number, "nuc", or another name, which stands for the Frobenius norm.
linalg::MatrixOrder matrix_order_of(nb::handle order) {
    if (!nb::isinstance<nb::str>(order)) return nb::cast<double>(order);
    return order.equal(nb::str("nuc")) ? linalg::NamedOrder::nuclear
                                       : linalg::NamedOrder::frobenius;
}

nb::tuple tuple_of_fit(const linalg::LeastSquares& fit) {
    return nb::make_tuple(fit.solution, fit.residuals, fit.rank, fit.singular_values);
}

void bind_linear_systems(nb::module_& module) {
    module.def("solve", linalg::solve);
    module.def("solve_triangular", [](const Array& a, const Array& b, bool lower, bool is_unit) {
        return linalg::solve_triangular(a, b, {lower, is_unit});
    });
    module.def("inv", linalg::inv);
    module.def("tensorsolve", linalg::tensorsolve);
    module.def("tensorinv", linalg::tensorinv);
    module.def("det", linalg::det);
    module.def("slogdet", [](const Array& a) {
        const auto [sign, logarithm] = linalg::slogdet(a);
        return tuple_of_results(sign, logarithm);
    });
}

void bind_decompositions(nb::module_& module) {
    module.def("cholesky", linalg::cholesky);
    module.def("qr", [](const Array& a, bool is_complete) {
        const auto [q, r] =
            linalg::qr(a, is_complete ? linalg::QrMode::complete : linalg::QrMode::reduced);
        return tuple_of_results(q, r);
    });
    module.def("qr_r", [](const Array& a) { return linalg::qr(a, linalg::QrMode::r).r; });
    module.def("qr_raw", [](const Array& a) {
        const auto [h, tau] = linalg::qr_raw(a);
        return tuple_of_results(h, tau);
    });
    module.def("svd", [](const Array& a, bool full_matrices, bool compute_uv, bool hermitian) {
        const auto [u, s, vh] = linalg::svd(a, {full_matrices, compute_uv, hermitian});
        return tuple_of_results(u, s, vh);
    });
    module.def("eigh", [](const Array& a, bool upper) {
        const auto [values, vectors] = linalg::eigh(a, upper);
        return tuple_of_results(values, vectors);
    });
    module.def("eigvalsh", linalg::eigvalsh);
    module.def("eig", [](const Array& a) {
        const auto [values, vectors] = linalg::eig(a);
        return tuple_of_results(values, vectors);
    });
    module.def("eigvals", linalg::eigvals);
}

void bind_least_squares(nb::module_& module) {
    module.def("lstsq", [](const Array& a, const Array& b, std::optional<double> rcond) {
        return tuple_of_fit(linalg::lstsq(a, b, rcond));
    });
    module.def("pinv", [](const Array& a, const std::optional<Operand>& tolerance, bool hermitian) {
        return linalg::pinv(a, {tolerance}, hermitian);
    });
    module.def("matrix_rank", [](const Array& a, const std::optional<Operand>& tolerance,
                                 bool is_relative, bool hermitian) {
        return linalg::matrix_rank(a, {tolerance, is_relative}, hermitian);
    });
    module.def("polyfit",
               [](const Array& x, const Array& y, std::int64_t degree, std::optional<double> rcond,
                  const std::optional<Array>& weights, bool has_covariance, bool is_scaled) {
                   using enum PolyfitOptions::Covariance;
                   const auto covariance = is_scaled ? scaled : unscaled;
                   const PolynomialFit result =
                       polyfit(x, y, degree, {rcond, weights, has_covariance ? covariance : none});
                   return nb::make_tuple(tuple_of_fit(result.fit), result.rcond,
                                         has_covariance ? wrap(result.covariance) : nb::none());
               });
    module.def("roots", roots);
    module.def("poly", poly);
}

void bind_norms_and_chains(nb::module_& module) {
    module.def("cond", [](const Array& a, nb::handle order) {
        return linalg::cond(a, matrix_order_of(order));
    });
    module.def("matrix_norm", [](const Array& a, nb::handle order, const Axes& axes, bool keeps) {
        return linalg::matrix_norm(a, matrix_order_of(order), axes, keeps);
    });
    module.def("vector_norm", linalg::vector_norm);
    module.def("matrix_power", [](const Array& a, std::int64_t exponent, bool allows_tf32) {
        const AllowTf32 scope(allows_tf32);
        return linalg::matrix_power(a, exponent);
    });
    module.def("multi_dot", [](const List<Array>& arrays, bool allows_tf32) {
        const AllowTf32 scope(allows_tf32);
        return linalg::multi_dot(arrays);
    });
}

}  // namespace

void bind_linalg_functions(nb::module_& module) {
    supply_numpy_lapack();
    bind_linear_systems(module);
    bind_decompositions(module);
    bind_least_squares(module);
    bind_norms_and_chains(module);
}

}  // namespace anycl::python
