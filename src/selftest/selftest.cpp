#include "selftest/selftest.hpp"

#include <algorithm>
#include <stdexcept>

#include "algorithms/group/group.hpp"
#include "array/binding_hooks.hpp"
#include "selftest/checks.hpp"

namespace anycl::selftest {
namespace {

struct Check {
    std::string_view name;
    void (*run)(Fixture& fixture);
};

/// Users pass these names to the command, so a released name must stay.
constexpr Check checks[] = {
    {"arithmetic", check_arithmetic},
    {"comparisons", check_comparisons},
    {"interpreter", check_interpreter},
    {"reductions", check_reductions},
    {"scans", check_scans},
    {"sort", check_sort},
    {"views", check_views},
    {"transfers", check_transfers},
    {"maths", check_maths},
    {"matmul", check_matmul},
    {"selection", check_selection},
    {"axis-reductions", check_axis_reductions},
    {"argmax", check_argmax},
    {"two-queues", check_two_queues},
    {"user-kernels", check_user_kernels},
    {"gather", check_gather},
    {"scatter", check_scatter},
    {"casts", check_casts},
    {"integers", check_integers},
    {"random", check_random},
    {"histogram", check_histogram},
    {"argsort", check_argsort},
    {"float64", check_float64},
    {"complex", check_complex},
    {"float16", check_float16},
    {"non-finite", check_non_finite},
    {"denormals", check_denormals},
    {"axis-scans", check_axis_scans},
    {"out-of-order", check_out_of_order},
    {"long-scans", check_long_scans},
    {"long-reductions", check_long_reductions},
    {"long-sort", check_long_sort},
};

bool has_64_bit_integers(const Device& device) {
    return device.info<CL_DEVICE_PROFILE>() != "EMBEDDED_PROFILE" ||
           device.has_extension("cles_khr_int64");
}

}  // namespace

std::vector<std::string> check_names() {
    std::vector<std::string> names;
    for (const Check& check : checks) names.emplace_back(check.name);
    return names;
}

Session::Session(Device device) : device_(std::move(device)) {
    // A binary from the program cache would not test the installed compiler.
    engine::binding_hooks.may_cache = [] { return false; };
}

const Queue& Session::queue() {
    if (queue_) return queue_;
    queue_ = Queue(device_);
    // The checks' small arrays must reach the kernels that large ones get.
    engine::device_state_of(Placement(queue_)).eager_builds = engine::DeviceState::all_builds;
    return queue_;
}

Kernels Session::kernels() {
    const Placement placement(queue());
    engine::DeviceState& device_state = engine::stream_of(placement).device_state();
    if (!device_state.traits.uses_gpu_kernels) return {"cpu", ""};
    return {"gpu", std::string(engine::name_of_version(engine::group_version(device_state)))};
}

Result Session::run(std::string_view name, const Supervision& supervision) {
    const auto* check = std::ranges::find(checks, name, &Check::name);
    try {
        if (check == std::end(checks)) throw std::invalid_argument("there is no such check");
        require(has_64_bit_integers(device_), "64-bit integers, which all arrays need");
        Fixture fixture(queue(), name, supervision);
        check->run(fixture);
        return {};
    } catch (const CheckStopped& stop) {
        return {stop.outcome, stop.what()};
    } catch (const std::exception& error) {
        return {Result::Outcome::error, error.what()};
    }
}

}  // namespace anycl::selftest
