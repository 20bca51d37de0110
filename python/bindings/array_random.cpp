// The submodule `_core.random`: random distributions.
#include <tuple>

#include <anycl/array/random_sampler.hpp>

#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

/// Binds a method whose last parameter is DrawOptions. Python passes its members in their order.
template <typename... Parameters>
void bind_distribution(nb::class_<RandomSampler>& sampler, const char* name,
                       Array (RandomSampler::*distribution)(Parameters...)) {
    using Types = std::tuple<Parameters...>;
    [&]<std::size_t... Position>(std::index_sequence<Position...>) {
        sampler.def(
            name,
            [distribution](RandomSampler& self, std::tuple_element_t<Position, Types>... parameters,
                           const std::optional<Shape>& size, std::optional<DType> dtype) {
                return (self.*distribution)(parameters..., {size, dtype});
            });
    }(std::make_index_sequence<sizeof...(Parameters) - 1>());
}

void bind_distributions(nb::class_<RandomSampler>& sampler) {
    bind_distribution(sampler, "uniform", &RandomSampler::uniform);
    bind_distribution(sampler, "normal", &RandomSampler::normal);
    bind_distribution(sampler, "lognormal", &RandomSampler::lognormal);
    bind_distribution(sampler, "exponential", &RandomSampler::exponential);
    bind_distribution(sampler, "gamma", &RandomSampler::gamma);
    bind_distribution(sampler, "beta", &RandomSampler::beta);
    bind_distribution(sampler, "chisquare", &RandomSampler::chisquare);
    bind_distribution(sampler, "noncentral_chisquare", &RandomSampler::noncentral_chisquare);
    bind_distribution(sampler, "f", &RandomSampler::f);
    bind_distribution(sampler, "noncentral_f", &RandomSampler::noncentral_f);
    bind_distribution(sampler, "standard_t", &RandomSampler::standard_t);
    bind_distribution(sampler, "standard_cauchy", &RandomSampler::standard_cauchy);
    bind_distribution(sampler, "laplace", &RandomSampler::laplace);
    bind_distribution(sampler, "logistic", &RandomSampler::logistic);
    bind_distribution(sampler, "gumbel", &RandomSampler::gumbel);
    bind_distribution(sampler, "rayleigh", &RandomSampler::rayleigh);
    bind_distribution(sampler, "weibull", &RandomSampler::weibull);
    bind_distribution(sampler, "pareto", &RandomSampler::pareto);
    bind_distribution(sampler, "power", &RandomSampler::power);
    bind_distribution(sampler, "triangular", &RandomSampler::triangular);
    bind_distribution(sampler, "vonmises", &RandomSampler::vonmises);
    bind_distribution(sampler, "wald", &RandomSampler::wald);
    bind_distribution(sampler, "binomial", &RandomSampler::binomial);
    bind_distribution(sampler, "negative_binomial", &RandomSampler::negative_binomial);
    bind_distribution(sampler, "poisson", &RandomSampler::poisson);
    bind_distribution(sampler, "geometric", &RandomSampler::geometric);
    bind_distribution(sampler, "hypergeometric", &RandomSampler::hypergeometric);
    bind_distribution(sampler, "logseries", &RandomSampler::logseries);
    bind_distribution(sampler, "zipf", &RandomSampler::zipf);
    bind_distribution(sampler, "multinomial", &RandomSampler::multinomial);
    bind_distribution(sampler, "multivariate_hypergeometric",
                      &RandomSampler::multivariate_hypergeometric);
    bind_distribution(sampler, "dirichlet", &RandomSampler::dirichlet);
    bind_distribution(sampler, "multivariate_normal", &RandomSampler::multivariate_normal);
}

}  // namespace

void bind_random_functions(nb::module_& module) {
    nb::class_<RandomSampler> sampler(module, "RandomSampler");
    sampler.def("__init__",
                [](RandomSampler* self, const Placement& placement, std::uint64_t seed,
                   std::uint64_t stream) { new (self) RandomSampler(placement, seed, stream); });
    bind_distributions(sampler);
    sampler.def("integers", [](RandomSampler& self, const Operand& low, const Operand& high,
                               const std::optional<Shape>& size, DType dtype, bool endpoint) {
        return self.integers(low, high, {size, dtype}, endpoint);
    });
    sampler.def("choice", [](RandomSampler& self, std::int64_t population, const Shape& size,
                             bool replace, const std::optional<Array>& probabilities) {
        return self.choice(population, size, {replace, probabilities});
    });
    sampler.def("permutation", nb::overload_cast<std::int64_t>(&RandomSampler::permutation));
    sampler.def("permutation_of",
                nb::overload_cast<const Array&, std::int64_t>(&RandomSampler::permutation));
    sampler.def("permuted", &RandomSampler::permuted, nb::arg(), nb::arg().none());
}

}  // namespace anycl::python
