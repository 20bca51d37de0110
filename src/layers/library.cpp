// The entry points of the library that `anycl trace` and `anycl sanitize` name in OPENCL_LAYERS.
//
// A process may hold several copies of anycl, and other loaders. Each starts the layer, and all
// share one instance, which forwards to the first one's functions.
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <mutex>

#include "discovery/settings.hpp"
#include "layers/channel.hpp"
#include "layers/sanitize/sanitizer.hpp"
#include "layers/trace/tracer.hpp"
#include "os/self.hpp"

namespace anycl::layers {
namespace {

/// The tool of this process. It is never destroyed, as late destructors may still call OpenCL.
class Tool {
public:
    /// Returns null if no command waits for this process's messages.
    static Tool* start() {
        const auto environment = os::current_environment();
        const auto sanitize_to = environment.get(discovery::variable::sanitize_to);
        const auto folder =
            sanitize_to.empty() ? environment.get(discovery::variable::trace_to) : sanitize_to;
        if (folder.empty()) return nullptr;
        auto tool = std::make_unique<Tool>(folder);
        if (!tool->channel_.is_open()) return nullptr;
        if (sanitize_to.empty()) {
            tool->tracer_.emplace(tool->channel_, environment.has(log_calls_variable));
        } else {
            const auto overruns = environment.get(overruns_variable);
            tool->sanitizer_.emplace(
                tool->channel_, overruns.empty() ? tool->channel_.receipts() : std::span<Receipt>(),
                overruns == exact_overruns ? folder : "");
        }
        return tool.release();
    }

    explicit Tool(const std::string& folder) : channel_(folder) {}

    void intercept(Call& call) { tracer_ ? tracer_->intercept(call) : sanitizer_->intercept(call); }
    void collect() {
        if (tracer_) tracer_->collect();
        if (sanitizer_) sanitizer_->collect();
    }
    void mark_exit() { channel_.mark_exit(); }

private:
    ChannelWriter channel_;
    std::optional<trace::Tracer> tracer_;
    std::optional<sanitize::Sanitizer> sanitizer_;
};

constinit std::atomic<Tool*> current_tool{nullptr};
/// A forked child must not write to its parent's channel, and starts its own at its first call.
constinit std::atomic<bool> needs_new_tool{false};

class Entrance : public Layer {
public:
    void intercept(Call& call) override {
        if (needs_new_tool.load(std::memory_order_relaxed) && needs_new_tool.exchange(false))
            current_tool = Tool::start();
        Tool* tool = current_tool;
        tool ? tool->intercept(call) : call.forward();
    }
};

template <void (Tool::*Step)()>
void at_end() {
    if (Tool* tool = current_tool) (tool->*Step)();
}

const api::Table* start_once(cl_uint slot_count, const void* next) {
    current_tool = Tool::start();
    if (!current_tool) return nullptr;
    os::on_fork_in_child([] {
        current_tool = nullptr;
        needs_new_tool = true;
    });
    os::before_exit(at_end<&Tool::collect>);
    std::atexit(at_end<&Tool::mark_exit>);

    // Another loader's table may be shorter, and it then never calls the slots that it lacks.
    api::Table table{};
    std::memcpy(&table, next, std::min<std::size_t>(slot_count, api::slot_count) * sizeof(void*));
    return &install(*new Entrance, table);
}

}  // namespace
}  // namespace anycl::layers

extern "C" cl_int CL_API_CALL clGetLayerInfo(cl_uint query, size_t capacity, void* value,
                                             size_t* size) {
    constexpr cl_uint api_version_query = 0x4240;
    constexpr cl_uint api_version = 100;
    if (query != api_version_query || (value && capacity < sizeof api_version))
        return CL_INVALID_VALUE;
    if (value) std::memcpy(value, &api_version, sizeof api_version);
    if (size) *size = sizeof api_version;
    return CL_SUCCESS;
}

extern "C" cl_int CL_API_CALL clInitLayer(cl_uint slot_count, const void* next, cl_uint* own_count,
                                          const void** own_table) {
    if (!next || !own_count || !own_table) return CL_INVALID_VALUE;
    static const auto* const table = anycl::layers::start_once(slot_count, next);
    if (!table) return CL_INVALID_OPERATION;
    *own_count = std::min<cl_uint>(slot_count, anycl::api::slot_count);
    *own_table = table;
    return CL_SUCCESS;
}
