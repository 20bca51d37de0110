// OpenCL layers, which see each call on its way to the driver.
#pragma once

#include <atomic>
#include <string_view>

#include "dispatch/forward.hpp"

namespace anycl::dispatch {

namespace detail {
[[gnu::visibility("hidden")]] extern std::atomic<bool> without_layers;
}

/// Returns true once it is known that there is no layer.
inline bool is_without_layers() { return detail::without_layers.load(std::memory_order_relaxed); }

/// Returns the dispatch table that a call enters first. The first use loads the layers.
const api::Table& outermost_table();

/// Puts a layer that is part of this program above all others. `start` gets the table below the
/// layer, and returns the layer's own, which must be complete and never go away.
void add_layer(const api::Table& (*start)(const api::Table& below));

/// Tells a tracing layer what this thread's next launch computes, where the kernel's name does not.
void label_next_launch(std::string_view name);

/// The extension function by which a layer receives that name.
inline constexpr const char* label_function = "clLabelNextLaunchANYCL";
using LabelFunction = void(CL_API_CALL*)(const char* name, std::size_t length);

/// Sends a call through the layers, or without any straight to its entry.
template <auto Slot>
struct Layered;

template <typename Result, typename... Arguments,
          Result (CL_API_CALL* api::Table::*Slot)(Arguments...)>
struct Layered<Slot> {
    /// Both returns are tail calls.
    [[gnu::always_inline]] static Result CL_API_CALL call(Arguments... arguments) {
        if (is_without_layers()) [[likely]]
            return entry<Slot>(arguments...);
        return call_layers(arguments...);
    }

    [[gnu::noinline]] static Result CL_API_CALL call_layers(Arguments... arguments) {
        return (outermost_table().*Slot)(arguments...);
    }
};

}  // namespace anycl::dispatch
