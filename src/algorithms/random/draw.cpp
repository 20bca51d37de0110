#include "algorithms/random/draw.hpp"

#include <anycl/array/operations.hpp>

#include "array/codegen/elementwise.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view variates_basics_source =
#include "random_ciphers.cl.inc"
#include "random_distributions.cl.inc"
#include "variates_stream.cl.inc"
    ;
constexpr std::string_view inexact_variates_source =
#include "variates_continuous.cl.inc"
#include "variates_discrete.cl.inc"
    ;
constexpr std::string_view exact_variates_source =
#include "variates_exact.cl.inc"
    ;

/// These are the costs of a variate that needs only a block of the cipher, and of any other.
constexpr std::int64_t cost_of_block = 32;
constexpr std::int64_t cost_of_variate = 4 * cost_of_loop;

void describe_variates(KernelSpec& spec, std::string_view name, DType arithmetic, DType result,
                       std::span<const Operand> operands) {
    const bool is_real = arithmetic.is_inexact();
    spec.declare(text::concat(
        "#define T ", device_type(arithmetic), "\n#define ANYCL_SIZE ", arithmetic.size(),
        "\n#define ANYCL_REAL ", is_real, '\n', variates_basics_source,
        is_real ? inexact_variates_source : exact_variates_source, "#undef T\n"));
    spec.value("seed", DType::uint64).value("stream_number", DType::uint64);
    std::string arguments = "&stream";
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const std::string parameter = text::concat("given", i);
        spec.add(operands[i].array() ? ParameterKind::element : ParameterKind::value, Intent::in,
                 parameter, operands[i].dtype());
        arguments += ", " + parameter;
    }
    spec.write("variate", result);
    spec.body(text::concat("anycl_stream stream = {i, stream_number, seed};\nvariate = anycl_",
                           name, '(', arguments, ')'));
    spec.name = text::concat("anycl_draw_", name);
    spec.forbids_contraction = false;
    spec.is_vectorizable = name == "bounded_integer";
    spec.cost = spec.is_vectorizable ? cost_of_block : cost_of_variate;
}

/// Whether RandomGenerator's fills take this number as a parameter, in either real type.
bool is_moderate(std::optional<double> number) { return number && std::fabs(*number) < 1e30; }

}  // namespace

Draw::Draw(RandomSampler& sampler, const std::optional<Shape>& size,
           std::initializer_list<Operand> parameters)
    : sampler_(sampler), shape_(shape_of(parameters)) {
    if (!size) return;
    require_broadcast(shape_, *size);
    shape_ = *size;
}

Draw::Draw(RandomSampler& sampler, Result result, const DrawOptions& options,
           std::initializer_list<Operand> parameters)
    : Draw(sampler, options.size, parameters) {
    const DeviceState& device_state = device_state_of(sampler.placement());
    is_demoted_ = !options.dtype && !device_state.traits.has_float64;
    dtype_ = options.dtype.value_or(is_demoted_ ? DType::float32 : DType::float64);
    if (is_demoted_ && result == Result::continuous)
        dtype_ = device_state.demote_if_unsupported(DType::float64);
    if (dtype_ != DType::float32 && dtype_ != DType::float64)
        refuse(ErrorKind::type, "this distribution has float32 and float64, not ", dtype_.name());
    device_state.require(dtype_);
}

DrawParameter Draw::real(std::string_view name, const Operand& given) const {
    if (given.dtype().kind() > Kind::real)
        refuse(ErrorKind::type, name, " must be real, but got ", given.dtype().name());
    if (!given.array()) return given.scalar().as<double>();
    return cast_if_needed(given.array()->with_placement(sampler_.placement()), dtype_);
}

DrawParameter Draw::real(std::string_view name, const Operand& given,
                         const ParameterRange& range) const {
    DrawParameter parameter = real(name, given);
    range.check(name, parameter);
    return parameter;
}

DrawParameter Draw::count(std::string_view name, const Operand& given,
                          const ParameterRange& range) const {
    const Array* array = given.array();
    // As in NumPy, a single number may have a fraction, which is dropped.
    if (given.dtype().kind() > (array ? Kind::integer : Kind::real))
        refuse(ErrorKind::type, name, " must hold integers, but got ", given.dtype().name());
    DrawParameter parameter =
        array ? cast_if_needed(array->with_placement(sampler_.placement()), DType::int64)
              : DrawParameter(given.scalar().as<std::int64_t>());
    range.check(name, parameter);
    return parameter;
}

RandomGenerator Draw::next_generator() {
    const auto word = [](std::uint64_t bits, int index) {
        return static_cast<std::uint32_t>(bits >> (32 * index));
    };
    const std::uint64_t stream = sampler_.next_stream_++;
    return {RandomGenerator::Cipher::philox,
            {word(sampler_.seed_, 0), word(sampler_.seed_, 1), 0, 0},
            {0, 0, word(stream, 0), word(stream, 1)}};
}

Array Draw::uniform(const DrawParameter& low, const DrawParameter& high) {
    const Placement& placement = sampler_.placement();
    if (!is_demoted_ && is_moderate(low.number()) && is_moderate(high.number()))
        return next_generator().uniform(placement, shape_, dtype_, *low.number(), *high.number());
    return shifted_and_scaled(is_demoted_ ? variates("rounded_uniform", {}) : uniform(), low,
                              high - low);
}

Array Draw::open_uniform() {
    return maximum(uniform(), dtype_ == DType::float32 ? 0x1p-25 : 0x1p-54);
}

Array Draw::exponential() {
    // A rounded uniform number is never zero, and its smallest values make float64's long tail.
    return -log(is_demoted_ ? uniform() : open_uniform());
}

Array Draw::normal(const DrawParameter& mean, const DrawParameter& deviation) {
    if (!is_demoted_ && is_moderate(mean.number()) && is_moderate(deviation.number())) {
        return next_generator().normal(sampler_.placement(), shape_, dtype_, *mean.number(),
                                       *deviation.number());
    }
    return shifted_and_scaled(is_demoted_ ? variates("rounded_normal", {}) : normal(), mean,
                              deviation);
}

Array Draw::variates(const char* name, DType result,
                     std::initializer_list<DrawParameter> parameters) {
    CacheKey key(name, dtype_, result);
    SmallList<Operand, 4> operands;
    for (const DrawParameter& parameter : parameters) {
        Operand operand = parameter;
        if (!operand.array() && operand.dtype().is_inexact()) operand = operand.scalar().to(dtype_);
        key.append(operand.dtype(), operand.array() != nullptr);
        operands.push_back(operand);
    }
    const KernelSpec& spec = built_in_spec(
        key, [&](KernelSpec& made) { describe_variates(made, name, dtype_, result, operands); });

    const std::uint64_t stream = sampler_.next_stream_++;
    // The kernel's `i` counts in the memory order of this last argument, which is C order.
    Array drawn(sampler_.placement(), shape_, result);
    SmallList<KernelArg, 7> args;
    args.push_back(sampler_.seed_);
    args.push_back(stream);
    for (const Operand& operand : operands) args.push_back(operand);
    args.push_back(drawn);
    launch_elementwise(spec, drawn.placement(), shape_, args);
    return drawn;
}

Array shifted_and_scaled(Array values, const DrawParameter& shift, const DrawParameter& scale) {
    if (scale.number() != 1.0) values = values * scale;
    return shift.number() == 0.0 ? values : values + shift;
}

}  // namespace anycl::engine
