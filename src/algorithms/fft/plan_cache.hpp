// The plans that the process has used most recently.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>

#include "algorithms/fft/fft_plan.hpp"

namespace anycl::engine {

/// Evicts its least recently used plans while it exceeds either limit, but keeps the newest.
class FftPlanCache {
public:
    FftPlanCache(std::size_t max_plans, std::int64_t max_table_bytes)
        : max_plans_(max_plans), max_table_bytes_(max_table_bytes) {}

    /// Returns null on a miss.
    std::shared_ptr<const FftPlan> find(const DeviceState& device_state,
                                        const AxisTransform& transform);
    /// This also drops the plans of contexts that are gone, which keep the driver's context alive.
    void insert(const DeviceState& device_state, const AxisTransform& transform,
                std::shared_ptr<const FftPlan> plan);

private:
    struct Entry {
        std::weak_ptr<ContextState> context_state;
        Device device;
        AxisTransform transform;
        std::shared_ptr<const FftPlan> plan;
    };

    std::size_t max_plans_;
    std::int64_t max_table_bytes_;
    std::mutex mutex_;
    /// The most recently used entry comes first.
    std::list<Entry> entries_;
};

}  // namespace anycl::engine
