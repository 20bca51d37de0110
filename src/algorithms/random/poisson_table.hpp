// Draws Poisson variates of one mean by inversion, from a table that the host computes.
#pragma once

#include <anycl/array/random_sampler.hpp>

namespace anycl::engine {

/// The answer is the same on every device, because the method decides the numbers.
bool repays_poisson_table(const Shape& shape, double mean);

/// The mean is not negative.
Array tabulated_poisson(RandomSampler& sampler, const Shape& shape, double mean);

}  // namespace anycl::engine
