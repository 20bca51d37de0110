#include <cmath>
#include <cstring>

#include <anycl/array/random.hpp>

#include "array/codegen/strided_indexer.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

constexpr std::string_view ciphers_source =
#include "random_ciphers.cl.inc"
    ;
constexpr std::string_view distributions_source =
#include "random_distributions.cl.inc"
    ;
constexpr std::string_view random_source =
#include "random.cl.inc"
    ;

constexpr std::int64_t block_bytes = 16;

/// This mirrors anycl_state in random.cl.
struct RandomState {
    RandomGenerator::Words counter;
    RandomGenerator::Words key;
};

RandomGenerator::Words advanced(RandomGenerator::Words counter, std::uint64_t blocks) {
    for (std::uint32_t& word : counter) {
        const std::uint64_t sum = word + (blocks & 0xFFFFFFFF);
        word = static_cast<std::uint32_t>(sum);
        blocks = (blocks >> 32) + (sum >> 32);
    }
    return counter;
}

/// Returns a view of a complex array's parts, along a new last axis. A real array is returned as it
/// is.
Array parts_of(const Array& array) {
    const DType part = array.dtype().part();
    if (part == array.dtype()) return array;
    Shape shape = array.shape();
    Strides strides = array.strides();
    shape.push_back(2);
    strides.push_back(part.size());
    return {array.placement(), array.storage(), shape, part, array.offset(), strides};
}

/// Returns the largest value of a real type below `number`, which must be a value of that type.
double next_below(double number, DType dtype) {
    if (dtype == DType::float64) return std::nextafter(number, -HUGE_VAL);
    if (dtype == DType::float32) return std::nextafter(static_cast<float>(number), -HUGE_VALF);
    const int bits = to_half(std::fabs(number)).bits;
    return to_float({static_cast<std::uint16_t>(number > 0 ? bits - 1 : (bits + 1) | 0x8000)});
}

bool is_finite_in(double number, DType dtype) {
    return std::isfinite(Scalar(number).to(dtype).as<double>());
}

/// Returns the integer in two's complement, without the range check that a weak scalar gets.
std::uint64_t wrapped_bits(const Scalar& integer) {
    return Scalar(integer.dtype(), integer.data()).as<std::uint64_t>();
}

/// Returns a pair that compares as the integer does, whatever the integer's type.
std::pair<bool, std::uint64_t> comparable(const Scalar& integer) {
    return {integer.as<double>() >= 0, wrapped_bits(integer)};
}

void require_whole_bound(const Scalar& bound, DType dtype) {
    if (!bound.dtype().is_inexact()) return;
    refuse(ErrorKind::type, "the bounds for random numbers of type ", dtype.name(),
           " must be integers");
}

}  // namespace

struct RandomGenerator::Distribution {
    /// This names the distribution's function in random_distributions.cl.
    const char* name;
    /// The numbers are drawn in this type.
    DType dtype;
    /// One block of the cipher yields this many numbers.
    std::int64_t batch;
    /// These mirror anycl_parameters in random_distributions.cl.
    std::array<Scalar, 3> parameters = {};
};

RandomGenerator::RandomGenerator(std::uint64_t seed, Cipher cipher)
    : RandomGenerator(cipher, advanced({}, seed), {}) {}

RandomGenerator::RandomGenerator(Cipher cipher, const Words& key, const Words& counter)
    : cipher_(cipher), key_(key), first_counter_(counter) {
    if (cipher == Cipher::philox && (key[2] != 0 || key[3] != 0))
        refuse(ErrorKind::value,
               "Philox's key has two words, so the third and fourth must be zero");
}

RandomGenerator::Words RandomGenerator::counter() const {
    return advanced(first_counter_, used_blocks_);
}

void RandomGenerator::fill(const Array& array, const Distribution& distribution) {
    const Stream& stream = stream_of(array.placement());
    const DeviceTraits& traits = stream.traits();
    const DType dtype = distribution.dtype;
    const std::int64_t batch = distribution.batch;
    if (array.size() == 0) return;
    stream.device_state().require(dtype);

    const bool uses_gpu_kernels = traits.uses_gpu_kernels || !traits.tuning.draws_in_chunks;
    const CacheKey key(distribution.name, dtype, cipher_);
    const auto compiled = stream.device_state().program(key, [&] {
        const std::string name = text::concat("anycl_random_", distribution.name);
        const std::string defines = text::concat(
            "#define ANYCL_NAME ", name, "\n#define T ", device_type(dtype),
            "\n#define ANYCL_SIZE ", dtype.size(), "\n#define ANYCL_REAL ", dtype.is_inexact(),
            "\n#define ANYCL_GPU ", uses_gpu_kernels, "\n#define ANYCL_BATCH ", batch,
            "\n#define ANYCL_BATCH_BYTES ", batch * dtype.size(), "\n#define ANYCL_DRAW anycl_",
            distribution.name, "\n#define ANYCL_CIPHER anycl_",
            cipher_ == Cipher::philox ? "philox\n" : "threefry\n");
        return ProgramSource{
            text::concat(defines, ciphers_source, distributions_source, random_source), {name}};
    });

    const auto size = static_cast<std::size_t>(dtype.size());
    std::array<std::byte, 3 * sizeof(double)> parameters{};
    for (std::size_t i = 0; i < distribution.parameters.size(); ++i)
        std::memcpy(&parameters[i * size], distribution.parameters[i].to(dtype).data(), size);

    const bool is_direct = array.is_contiguous() && array.dtype().size() == dtype.size();
    const Array target = is_direct ? array : scratch(array.placement(), array.size(), dtype);
    const std::int64_t blocks = divide_up(array.size(), batch);
    const RandomState state{advanced(first_counter_, used_blocks_.fetch_add(blocks)), key_};
    const std::int64_t group =
        uses_gpu_kernels ? std::min(traits.tuning.group, compiled->max_group_size) : 1;
    launch(stream, compiled->kernels[0],
           uses_gpu_kernels ? divide_up(blocks, group) : chunk_count(traits, array.size()), group,
           {writing(target), target.offset() / dtype.size(), array.size(), state,
            Argument(Argument::Kind::raw, parameters.data(), 3 * size)});
    if (!is_direct) array.assign(target.reshape(array.shape()));
}

void RandomGenerator::fill_uniform(const Array& array, const Scalar& low, const Scalar& high) {
    const DType dtype = array.dtype().part();
    if (!dtype.is_inexact()) {
        require_whole_bound(low, dtype);
        require_whole_bound(high, dtype);
        Scalar highest = high;
        if (comparable(low) < comparable(high)) {
            const std::uint64_t bits = wrapped_bits(high) - 1;
            highest =
                high.as<double>() > 0 ? Scalar(bits) : Scalar(static_cast<std::int64_t>(bits));
        }
        fill_integers(array, low, highest);
        return;
    }
    const auto from = Scalar(low.as<double>()).to(dtype).as<double>();
    const auto to = Scalar(high.as<double>()).to(dtype).as<double>();
    const DType drawn = compute_type(dtype);
    if (!is_finite_in(to - from, drawn))
        refuse(ErrorKind::overflow, "the bounds and their distance must be finite in ",
               dtype.name());
    if (from > to) refuse(ErrorKind::value, "the lower bound is above the upper");
    fill(parts_of(array), {"uniform",
                           drawn,
                           block_bytes / drawn.size(),
                           {from, to - from, std::max(from, next_below(to, dtype))}});
}

void RandomGenerator::fill_integers(const Array& array, const Scalar& lowest,
                                    const Scalar& highest) {
    const DType dtype = array.dtype();
    if (dtype.kind() > Kind::integer)
        refuse(ErrorKind::type, "an array of ", dtype.name(),
               " cannot be filled with random integers");
    for (const Scalar& bound : {lowest, highest}) {
        require_whole_bound(bound, dtype);
        if (!(dtype == DType::boolean ? wrapped_bits(bound) <= 1 : bound.fits(dtype)))
            refuse(ErrorKind::overflow, "the bounds include numbers that ", dtype.name(),
                   " cannot hold");
    }
    if (comparable(lowest) > comparable(highest))
        refuse(ErrorKind::value, "the lower bound is above the upper");
    const DType drawn = dtype.size() == 8 ? DType::uint64 : DType::uint32;
    const std::uint64_t first = wrapped_bits(lowest);
    fill(array, {"integer",
                 drawn,
                 block_bytes / (2 * drawn.size()),
                 {Scalar::typed(first), Scalar::typed(wrapped_bits(highest) - first + 1), 0}});
}

void RandomGenerator::fill_normal(const Array& array, double mean, double deviation) {
    const DType dtype = array.dtype().part();
    if (!dtype.is_inexact())
        refuse(ErrorKind::type, "normal numbers are real or complex, and the array is of ",
               dtype.name());
    if (deviation < 0) refuse(ErrorKind::value, "the standard deviation is negative");
    const DType drawn = compute_type(dtype);
    // anycl_normal() goes at most this many deviations from the mean, at its smallest uniform
    // input.
    const double reach = drawn == DType::float32 ? 6.7 : 9.5;
    if (!is_finite_in(std::fabs(mean) + reach * deviation, dtype))
        refuse(ErrorKind::overflow, "the mean and deviation give numbers beyond the range of ",
               dtype.name());
    fill(parts_of(array), {"normal", drawn, block_bytes / drawn.size(), {mean, deviation, 0}});
}

Array RandomGenerator::uniform(const Placement& placement, const Shape& shape, DType dtype,
                               const Scalar& low, const Scalar& high) {
    Array array(placement, shape, dtype);
    fill_uniform(array, low, high);
    return array;
}

Array RandomGenerator::normal(const Placement& placement, const Shape& shape, DType dtype,
                              double mean, double deviation) {
    Array array(placement, shape, dtype);
    fill_normal(array, mean, deviation);
    return array;
}

Array RandomGenerator::bits(const Placement& placement, const Shape& shape) {
    Array array(placement, shape, DType::uint32);
    fill(array, {"bits", DType::uint32, 4});
    return array;
}

}  // namespace anycl
