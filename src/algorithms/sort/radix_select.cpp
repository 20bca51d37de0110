#include "algorithms/sort/radix_select.hpp"

#include <algorithm>
#include <limits>

#include <anycl/array/creation.hpp>

#include "algorithms/sort/programs.hpp"
#include "array/codegen/elementwise.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view radix_select_source =
#include "radix_select.cl.inc"
    ;

/// This mirrors anycl_selection in radix_select.cl.
struct SelectionPass {
    std::int64_t rows = 0;
    std::int64_t length = 0;
    std::int64_t chunks = 1;
    std::int64_t chunk = 0;
    std::int64_t first_key = 0;
    std::int64_t ranks = 0;
    std::int64_t tables = 0;
    std::int64_t shift = 0;
};

constexpr std::int64_t selection_bins = 256;
/// Each key is compared with the prefix of each rank, so for more ranks a sort is as quick.
constexpr std::int64_t max_selected_ranks = 24;
/// With fewer keys for each rank, clearing and merging the counters costs more than the counting.
constexpr std::int64_t min_keys_per_rank = 2048;
/// The tables that no rank needs hold copies of the others.
constexpr std::int64_t min_selection_tables = 8;

std::int64_t selection_items(const DeviceTraits& traits) {
    return traits.uses_gpu_kernels ? 16 : 64;
}

std::int64_t selection_tables(std::int64_t ranks) { return std::max(ranks, min_selection_tables); }

std::int64_t selection_counters(const DeviceTraits& traits, std::int64_t ranks) {
    return selection_tables(ranks) * selection_bins + selection_items(traits);
}

std::shared_ptr<const CompiledProgram> selection_program(DeviceState& device_state, DType key) {
    return device_state.program(CacheKey("radix select", key), [&] {
        const Defines defines{{"SIGNED", key.kind() == Kind::integer},
                              {"INFINITY", bits_of_infinity(key)},
                              {"GPU", device_state.traits.uses_gpu_kernels},
                              {"ITEMS", selection_items(device_state.traits)},
                              {"MAX_RANKS", max_selected_ranks}};
        ProgramSource source{.kernels = {"anycl_select_count", "anycl_select_pick"}};
        for (const auto& [name, value] : defines)
            source.text += text::concat("#define ANYCL_", name, ' ', value, '\n');
        source.text +=
            text::concat("typedef ", device_type(bits_of(key)), " anycl_key;\ntypedef ",
                         key.size() == 8 ? "ulong" : "uint", " anycl_bits;\n", radix_select_source);
        return source;
    });
}

/// Cuts the rows into enough chunks to fill the device. A chunk is a number of whole tiles.
SelectionPass first_selection_pass(const DeviceTraits& traits, const Array& keys,
                                   std::int64_t ranks, std::int64_t tile) {
    SelectionPass pass{.rows = keys.shape()[0],
                       .length = keys.shape()[1],
                       .first_key = keys.offset() / keys.dtype().size(),
                       .ranks = ranks,
                       .tables = selection_tables(ranks),
                       .shift = 8 * (keys.dtype().size() - 1)};
    const std::int64_t wanted = traits.uses_gpu_kernels
                                    ? traits.compute_units * traits.tuning.sort_groups
                                    : chunk_count(traits, keys.size());
    pass.chunk = divide_up(pass.length, divide_up(wanted, pass.rows) * tile) * tile;
    pass.chunks = divide_up(pass.length, pass.chunk);
    return pass;
}

}  // namespace

bool suits_radix_select(const Array& rows, std::int64_t ranks) {
    const DeviceTraits& traits = stream_of(rows.placement()).traits();
    const std::int64_t length = rows.shape().back();
    // The list of prefixes takes less than the added kilobyte.
    const std::int64_t local_bytes = 4 * selection_counters(traits, ranks) + 1024;
    return rows.dtype().kind() <= Kind::real && rows.size() > 0 && ranks > 0 &&
           ranks <= max_selected_ranks && length >= ranks * min_keys_per_rank &&
           length <= std::numeric_limits<std::uint32_t>::max() &&
           local_bytes <= traits.local_memory &&
           traits.tuning.max_loop_iterations == Tuning{}.max_loop_iterations;
}

Array radix_select(const Array& rows, const Array& ranks) {
    const Placement& placement = rows.placement();
    const Stream& stream = stream_of(placement);
    const DeviceTraits& traits = stream.traits();
    const Array keys = rows.contiguous();
    const auto compiled = selection_program(stream.device_state(), keys.dtype());
    const std::int64_t group =
        traits.uses_gpu_kernels ? std::min(traits.tuning.group, compiled->max_group_size) : 1;
    SelectionPass pass =
        first_selection_pass(traits, keys, ranks.shape().back(), group * selection_items(traits));

    const auto filled = [&](std::int64_t each, DType dtype, const Operand& value) {
        Array array = scratch(placement, pass.rows * each, dtype).reshape({pass.rows, each});
        array.assign(value);
        return array;
    };
    Array found = zeros(placement, {pass.rows, pass.ranks}, keys.dtype());
    const Array ranks_left = filled(pass.ranks, DType::uint32, ranks);
    const Array counts = filled(pass.ranks * selection_bins, DType::uint32, 0);
    const auto counters = static_cast<std::size_t>(selection_counters(traits, pass.ranks));
    for (; pass.shift >= 0; pass.shift -= 8) {
        launch(stream, compiled->kernels[0], pass.rows * pass.chunks, group,
               {pass, reading(keys), reading(found), writing(counts),
                local_memory<cl_uint>(counters)});
        launch(stream, compiled->kernels[1], divide_up(found.size(), group), group,
               {pass, writing(found), writing(ranks_left), writing(counts)});
    }
    return found;
}

}  // namespace anycl::engine
