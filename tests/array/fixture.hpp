#pragma once

#include <cstdlib>
#include <random>
#include <vector>

#include <anycl/array.hpp>

#include "../runtime/fixture.hpp"
#include "array/binding_hooks.hpp"
#include "array/device/state.hpp"
#include "text/strings.hpp"

namespace anycl::test {

/// Returns the name that scripts/drivers.py has for the driver under test.
inline std::string_view driver_under_test() {
    const char* name = std::getenv("ANYCL_TEST_DRIVER_NAME");
    return name ? name : "pocl";
}

inline bool driver_has_bug(std::string_view program) {
    const char* bugs = std::getenv("ANYCL_TEST_DRIVER_BUGS");
    return bugs && text::has_word(bugs, program);
}

/// Oclgrind is too slow for sizes that only a CPU splits.
inline int large_unless_simulated(int large, int small) {
    return driver_under_test() == "oclgrind" ? small : large;
}

/// Returns a queue on the driver under test, whose arrays get the kernels of a "cpu" or a "gpu".
inline Queue queue_with_variant(const char* variant) {
    setenv("ANYCL_KERNEL_VARIANT", variant, 1);
    // Storing a kernel for later runs makes its first build half as slow again.
    engine::binding_hooks.may_cache = [] { return false; };
    // Under a sanitizer PoCL compiles slowly, so all builds share what it has compiled.
    setenv("POCL_CACHE_DIR", ANYCL_SOURCE_DIR "/build/pocl-cache", 0);
    Queue queue(std::getenv("ANYCL_TEST_DRIVER") ? devices().at(0) : device_of(pocl));
    [[maybe_unused]] const Placement reads_the_variable(queue);
    return queue;
}

/// Makes the queue's arrays use special kernels at once, where small ones would be interpreted.
inline Queue with_special_kernels(Queue queue) {
    engine::device_state_of(Placement(queue)).eager_builds = engine::DeviceState::all_builds;
    return queue;
}

/// On Apple's CPU, a kernel with a barrier gets work-groups of one work-item.
inline bool has_groups(const Queue& queue) {
    const Program program(
        queue.context(),
        "kernel void wait(global int* a) { barrier(CLK_GLOBAL_MEM_FENCE); *a = 0; }");
    return program.build().kernel("wait").work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(
               queue.device()) > 1;
}

struct InEachVariant : testing::TestWithParam<const char*> {
    Queue queue = queue_with_variant(GetParam());
    std::mt19937_64 random{2026};

    bool has_float64() const { return queue.device().has_extension("cl_khr_fp64"); }
    bool has_groups() const { return test::has_groups(queue); }

    template <typename Element>
    std::vector<Element> random_values(std::int64_t count, std::int64_t lowest,
                                       std::int64_t highest) {
        std::uniform_int_distribution<std::int64_t> pick(lowest, highest);
        std::vector<Element> values(static_cast<std::size_t>(count));
        for (Element& value : values) value = static_cast<Element>(pick(random));
        return values;
    }
};

struct WithSpecialKernels : InEachVariant {
    WithSpecialKernels() { with_special_kernels(queue); }
};

#define ANYCL_VARIANTS_OF(Suite, Fixture)                            \
    struct Suite : ::anycl::test::Fixture {};                        \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "gpu"), \
                             [](const auto& variant) { return variant.param; })
#define ANYCL_IN_EACH_VARIANT(Suite) ANYCL_VARIANTS_OF(Suite, InEachVariant)

}  // namespace anycl::test
