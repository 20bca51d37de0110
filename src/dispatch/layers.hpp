// OpenCL layers, which see each call on its way to the driver.
#pragma once

#include <string_view>

#include "dispatch/detours.hpp"
#include "dispatch/forward.hpp"

namespace anycl::dispatch {

/// Returns true once it is known that there is no layer.
inline bool is_without_layers() { return !has_detour(Detour::layers); }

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
        if (!has_detours()) [[likely]]
            return icd_entry<Slot>(arguments...);
        return take_detour(arguments...);
    }

    [[gnu::noinline]] static Result CL_API_CALL take_detour(Arguments... arguments) {
        return (outermost_table().*Slot)(arguments...);
    }
};

}  // namespace anycl::dispatch
