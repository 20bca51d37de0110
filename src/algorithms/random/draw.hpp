// What all of a RandomSampler's distributions share on the host.
#pragma once

#include <initializer_list>

#include <anycl/array/random.hpp>
#include <anycl/array/random_sampler.hpp>

#include "algorithms/random/draw_parameter.hpp"

namespace anycl::engine {

/// One call of a distribution. It converts the parameters, and makes arrays of independent
/// variates in the result's shape. Simple distributions are elementwise functions of those arrays,
/// and so are fused with the operations that follow.
class Draw {
public:
    /// A continuous distribution warns if the device's lack of float64 changes its result's type.
    enum class Result { continuous, discrete };

    Draw(RandomSampler& sampler, Result result, const DrawOptions& options,
         std::initializer_list<Operand> parameters = {});
    /// Makes a draw of uint64 bit patterns, for the functions in variates_exact.cl.
    Draw(RandomSampler& sampler, const std::optional<Shape>& size,
         std::initializer_list<Operand> parameters = {});

    const Shape& shape() const { return shape_; }
    /// Returns the type of the arithmetic.
    DType dtype() const { return dtype_; }

    DrawParameter real(std::string_view name, const Operand& given) const;
    DrawParameter real(std::string_view name, const Operand& given,
                       const ParameterRange& range) const;
    /// Returns the parameter as int64.
    DrawParameter count(std::string_view name, const Operand& given,
                        const ParameterRange& range) const;

    /// Draws from [`low`, `high`). The distance must be finite and not negative.
    Array uniform(const DrawParameter& low = 0.0, const DrawParameter& high = 1.0);
    /// Draws from (0, 1), so that a logarithm is finite and not zero.
    Array open_uniform();
    Array exponential();
    Array normal(const DrawParameter& mean = 0.0, const DrawParameter& deviation = 1.0);

    /// Calls the function `anycl_NAME` of variates_*.cl for each element. Real numbers are passed
    /// in the type of the arithmetic, and other parameters in their own.
    Array variates(const char* name, DType result, std::initializer_list<DrawParameter> parameters);
    Array variates(const char* name, std::initializer_list<DrawParameter> parameters) {
        return variates(name, dtype_, parameters);
    }

private:
    RandomGenerator next_generator();

    RandomSampler& sampler_;
    Shape shape_;
    DType dtype_ = DType::uint64;
    /// Whether float32 stands in for float64. Its numbers must then be those of float64, rounded.
    bool is_demoted_ = false;
};

/// Returns `shift + scale * values`, without the steps that would change nothing.
Array shifted_and_scaled(Array values, const DrawParameter& shift, const DrawParameter& scale);

}  // namespace anycl::engine
