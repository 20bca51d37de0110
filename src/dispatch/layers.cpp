#include "dispatch/layers.hpp"

#include <algorithm>
#include <bit>

#include "discovery/log.hpp"
#include "discovery/search.hpp"
#include "dispatch/append_only_list.hpp"
#include "dispatch/once.hpp"
#include "os/library.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {

namespace {

constexpr cl_uint api_version_query = 0x4240;
constexpr cl_uint supported_api_version = 100;

using GetLayerInfo = cl_int(CL_API_CALL*)(cl_uint, size_t, void*, size_t*);
using InitLayer = cl_int(CL_API_CALL*)(cl_uint, const api::Table*, cl_uint*, void* const**);
using InitLayerWithProperties = cl_int(CL_API_CALL*)(cl_uint, const api::Table*, cl_uint*,
                                                     void* const**, const cl_properties*);

/// The functions below the lowest layer.
constinit const api::Table entries{
#define ANYCL_FUNCTION(name, ...) entry<&api::Table::name>,
#define ANYCL_DIRECT3D(name) ANYCL_FUNCTION(name, 0)
#include "api/functions.def"
};

constinit std::atomic<const api::Table*> outermost{&entries};
/// Each layer keeps a pointer to the table below it. Layers are never unloaded, as calls may come
/// from destructors that run after ours.
constinit AppendOnlyList<api::Table> stacked_tables;

/// Returns why the layer was left out, if it was.
std::string stack_layer(const std::string& path) {
    const auto library = os::Library::open(path);
    if (!library) return library.error;
    const auto get_info = reinterpret_cast<GetLayerInfo>(library.value.symbol("clGetLayerInfo"));
    const auto init = reinterpret_cast<InitLayer>(library.value.symbol("clInitLayer"));
    const auto init_with_properties = reinterpret_cast<InitLayerWithProperties>(
        library.value.symbol("clInitLayerWithProperties"));
    if (!get_info || (!init && !init_with_properties)) return "it is not a layer";

    cl_uint version = 0;
    get_info(api_version_query, sizeof version, &version, nullptr);
    if (version != supported_api_version) return text::concat("it needs layer interface ", version);

    const api::Table* below = outermost;
    cl_uint count = 0;
    void* const* own = nullptr;
    const cl_int error = init_with_properties
                             ? init_with_properties(api::slot_count, below, &count, &own, nullptr)
                             : init(api::slot_count, below, &count, &own);
    if (error != CL_SUCCESS) return text::concat("it failed to start, with error ", error);
    if (!own) return "it gave no table";

    auto slots = std::bit_cast<api::Slots>(*below);
    for (std::size_t slot = 0; slot < std::min<std::size_t>(count, slots.size()); ++slot) {
        if (own[slot]) slots[slot] = own[slot];
    }
    outermost = &stacked_tables.add(std::bit_cast<api::Table>(slots));
    return {};
}

void load_layers() {
    for (const auto& layer : discovery::find_layers(discovery::Host::current())) {
        const auto problem = layer.is_kept() ? stack_layer(layer.library) : layer.reason;
        discovery::log(problem.empty()
                           ? text::concat("added the layer ", layer.library, " from ", layer.source)
                           : text::concat("skipped the layer ", layer.name, " from ", layer.source,
                                          ": ", problem));
    }
    set_detour(Detour::layers, outermost != &entries);
}

}  // namespace

const api::Table& outermost_table() {
    static constinit Once once;
    // A layer that calls the loader while it starts reaches those below it.
    once.run(load_layers);
    return *outermost;
}

void add_layer(const api::Table& (*start)(const api::Table& below)) {
    outermost = &start(outermost_table());
    set_detour(Detour::layers, true);
}

void label_next_launch(std::string_view name) {
    if (void* label = outermost_table().clGetExtensionFunctionAddress(label_function))
        reinterpret_cast<LabelFunction>(label)(name.data(), name.size());
}

}  // namespace anycl::dispatch
