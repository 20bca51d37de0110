// A fixture gives a check a queue, seeded data, and comparisons with the host's values.
//
//     fixture.step("x * 2").expect_equal(x * 2, mapped(values, [](float x) { return x * 2; }));
//
// The step is announced before the arguments are evaluated, so a crash in them has a name.
#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include <anycl/array.hpp>

#include "selftest/selftest.hpp"

namespace anycl::selftest {

/// This exception ends a check that has not passed.
class CheckStopped : public std::runtime_error {
public:
    CheckStopped(Result::Outcome why, const std::string& detail)
        : runtime_error(detail), outcome(why) {}

    Result::Outcome outcome;
};

/// Ends the check as not run if the device lacks `feature`.
void require(bool device_has_it, std::string_view feature);

/// The two tolerances are added.
struct Tolerance {
    /// These are units in the last place of the array's type.
    double ulps = 0;
    double absolute = 0;
};

class Fixture {
public:
    Fixture(Queue queue, std::string_view check, const Supervision& supervision);

    const Queue& queue() const { return queue_; }
    Device device() const { return queue_.device(); }

    /// Returns a prime length that takes several of a GPU's tiles, or of a CPU's chunks.
    int length() const { return length_; }
    /// Returns odd lengths from 1 up to length(), on either side of a sub-group, a work-group and a
    /// tile.
    std::vector<int> lengths() const { return {1, 33, 1031, length_}; }
    /// Calls `work` with lengths up to two million, as long as the device is quick enough.
    void for_long_lengths(const std::function<void(int)>& work);

    /// Returns random integers from `lowest` to `highest`.
    template <typename Number>
    std::vector<Number> integers(int count, std::int64_t lowest, std::int64_t highest) {
        std::vector<Number> numbers(count);
        const auto span = static_cast<std::uint64_t>(highest - lowest) + 1;
        for (Number& number : numbers)
            number = static_cast<Number>(lowest + static_cast<std::int64_t>(random_() % span));
        return numbers;
    }
    /// Returns random numbers between the bounds that use their whole mantissa.
    template <typename Number>
    std::vector<Number> reals(int count, double low, double high) {
        std::vector<Number> numbers(count);
        for (Number& number : numbers)
            number =
                static_cast<Number>(low + (high - low) * 0x1p-64 * static_cast<double>(random_()));
        return numbers;
    }
    template <typename Element>
    Array upload(const std::vector<Element>& elements) const {
        return to_device(queue_, elements);
    }

    /// Announces a step, or ends the check if the time has run out.
    Fixture& step(const std::string& description);

    /// Requires the wanted type and elements. Both zeros count as equal, and so do all NaNs.
    template <typename Element>
    void expect_equal(const Array& got, const std::vector<Element>& wanted) const {
        expect_bytes(got, dtype_of<Element>, std::as_bytes(std::span(wanted)));
    }
    void expect_equal(const Array& got, const std::vector<bool>& wanted) const;
    /// Compares an array of float32 or float64 within a tolerance.
    void expect_near(const Array& got, const std::vector<double>& wanted,
                     Tolerance tolerance) const;

private:
    /// Reads the elements unconverted, since converting them would take another kernel.
    std::vector<std::byte> download(const Array& got, DType dtype, std::size_t count) const;
    void expect_bytes(const Array& got, DType dtype, std::span<const std::byte> wanted) const;

    Queue queue_;
    const Supervision& supervision_;
    std::mt19937_64 random_;
    int length_;
};

/// Returns `function(i)` for each `i` below `count`.
template <typename Function>
auto tabulated(int count, const Function& function) {
    std::vector<decltype(function(0))> values(count);
    for (int i = 0; i < count; ++i) values[i] = function(i);
    return values;
}

template <typename Element, typename Function>
auto mapped(const std::vector<Element>& elements, const Function& function) {
    return tabulated(static_cast<int>(elements.size()),
                     [&](int i) { return function(elements[i]); });
}

template <typename Left, typename Right, typename Function>
auto mapped(const std::vector<Left>& left, const std::vector<Right>& right,
            const Function& function) {
    return tabulated(static_cast<int>(left.size()),
                     [&](int i) { return function(left[i], right[i]); });
}

}  // namespace anycl::selftest
