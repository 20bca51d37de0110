#include "selftest/fixture.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include "array/device/state.hpp"

namespace anycl::selftest {
namespace {

using Outcome = Result::Outcome;

constexpr const char* out_of_time = "the time ran out";

std::string in_digits(const Scalar& number) {
    const DType dtype = number.dtype();
    if (dtype == DType::float32) return fmt::format("{}", number.as<float>());
    if (dtype.kind() == DType::Kind::real) return fmt::format("{}", number.as<double>());
    if (dtype.kind() == DType::Kind::integer) return std::to_string(number.as<std::int64_t>());
    return std::to_string(number.as<std::uint64_t>());
}

bool is_same_real(const Scalar& left, const Scalar& right) {
    if (left.dtype().kind() != DType::Kind::real) return false;
    const auto first = left.as<double>();
    const auto second = right.as<double>();
    return first == second || (std::isnan(first) && std::isnan(second));
}

/// Stops the check if any of `count` elements is wrong. `describe` says how one is wrong.
void expect_none_wrong(std::size_t count, const auto& is_right, const auto& describe) {
    std::size_t first = 0;
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < count; ++i) {
        if (!is_right(i) && wrong++ == 0) first = i;
    }
    if (wrong == 0) return;
    throw CheckStopped(Outcome::wrong_result, fmt::format("element {}: {} ({} of {} wrong)", first,
                                                          describe(first), wrong, count));
}

}  // namespace

void require(bool device_has_it, std::string_view feature) {
    if (!device_has_it)
        throw CheckStopped(Outcome::not_run, fmt::format("the device lacks {}", feature));
}

Fixture::Fixture(Queue queue, std::string_view check, const Supervision& supervision)
    : queue_(std::move(queue)),
      supervision_(supervision),
      random_(engine::hash_of(check)),
      length_(engine::stream_of(Placement(queue_)).traits().uses_gpu_kernels ? 20'011 : 70'001) {}

void Fixture::for_long_lengths(const std::function<void(int)>& work) {
    require(device().info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>() >= 32 << 20, "buffers of 32 MiB");
    Clock::duration expected{};
    for (const int length : {32'771, 131'101, 524'309, 2'097'169}) {
        const auto start = Clock::now();
        // On an interpreter, the next length would be mistaken for a hang.
        if (expected > supervision_.max_step_time)
            throw CheckStopped(Outcome::not_run, "the device is too slow for long arrays");
        if (start + expected > supervision_.deadline)
            throw CheckStopped(Outcome::not_run, out_of_time);
        work(length);
        expected = 6 * (Clock::now() - start);
    }
}

Fixture& Fixture::step(const std::string& description) {
    if (Clock::now() >= supervision_.deadline) throw CheckStopped(Outcome::not_run, out_of_time);
    supervision_.on_step(description);
    return *this;
}

void Fixture::expect_equal(const Array& got, const std::vector<bool>& wanted) const {
    const std::vector<std::uint8_t> bytes(wanted.begin(), wanted.end());
    // Booleans are compared as bytes, to catch a true that is not 1.
    expect_equal(got.dtype() == DType::boolean ? got.view(DType::uint8) : got, bytes);
}

std::vector<std::byte> Fixture::download(const Array& got, DType dtype, std::size_t count) const {
    if (got.dtype() != dtype || got.size() != static_cast<std::int64_t>(count)) {
        throw CheckStopped(Outcome::wrong_result,
                           fmt::format("got {} elements of {}, wanted {} of {}", got.size(),
                                       got.dtype().name(), count, dtype.name()));
    }
    std::vector<std::byte> bytes(static_cast<std::size_t>(got.nbytes()));
    got.read(bytes);
    // Otherwise a kernel of this step could still crash during the next.
    queue_.finish();
    return bytes;
}

void Fixture::expect_bytes(const Array& got, DType dtype, std::span<const std::byte> wanted) const {
    const auto size = static_cast<std::size_t>(dtype.size());
    const auto bytes = download(got, dtype, wanted.size() / size);
    const auto got_at = [&](std::size_t i) { return Scalar(dtype, &bytes[i * size]); };
    const auto wanted_at = [&](std::size_t i) { return Scalar(dtype, &wanted[i * size]); };
    expect_none_wrong(
        wanted.size() / size,
        [&](std::size_t i) {
            return std::memcmp(&bytes[i * size], &wanted[i * size], size) == 0 ||
                   is_same_real(got_at(i), wanted_at(i));
        },
        [&](std::size_t i) {
            return fmt::format("got {}, wanted {}", in_digits(got_at(i)), in_digits(wanted_at(i)));
        });
}

void Fixture::expect_near(const Array& got, const std::vector<double>& wanted,
                          Tolerance tolerance) const {
    const DType dtype = got.dtype() == DType::float64 ? DType::float64 : DType::float32;
    const int fraction_bits = dtype == DType::float64 ? 52 : 23;
    const auto size = static_cast<std::size_t>(dtype.size());
    const auto bytes = download(got, dtype, wanted.size());
    const auto got_at = [&](std::size_t i) { return Scalar(dtype, &bytes[i * size]); };
    const auto allowed_at = [&](std::size_t i) {
        if (wanted[i] == 0) return tolerance.absolute;
        return tolerance.absolute +
               std::ldexp(tolerance.ulps, std::ilogb(wanted[i]) - fraction_bits);
    };
    expect_none_wrong(
        wanted.size(),
        [&](std::size_t i) {
            return std::abs(got_at(i).as<double>() - wanted[i]) <= allowed_at(i);
        },
        [&](std::size_t i) {
            return fmt::format("got {}, wanted {} within {:.2g}", in_digits(got_at(i)), wanted[i],
                               allowed_at(i));
        });
}

}  // namespace anycl::selftest
