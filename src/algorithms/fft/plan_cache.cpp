#include "algorithms/fft/plan_cache.hpp"

#include <algorithm>

namespace anycl::engine {

std::shared_ptr<const FftPlan> FftPlanCache::find(const DeviceState& device_state,
                                                  const AxisTransform& transform) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.transform == transform && entry.device == device_state.device &&
               !entry.context_state.owner_before(device_state.context_state) &&
               !device_state.context_state.owner_before(entry.context_state);
    });
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return found->plan;
}

void FftPlanCache::insert(const DeviceState& device_state, const AxisTransform& transform,
                          std::shared_ptr<const FftPlan> plan) {
    const std::scoped_lock lock(mutex_);
    entries_.remove_if([](const Entry& entry) { return entry.context_state.expired(); });
    entries_.push_front(
        {device_state.context_state, device_state.device, transform, std::move(plan)});
    std::int64_t table_bytes = 0;
    for (const Entry& entry : entries_) table_bytes += entry.plan->table_bytes;
    while (entries_.size() > 1 &&
           (entries_.size() > max_plans_ || table_bytes > max_table_bytes_)) {
        table_bytes -= entries_.back().plan->table_bytes;
        entries_.pop_back();
    }
}

}  // namespace anycl::engine
