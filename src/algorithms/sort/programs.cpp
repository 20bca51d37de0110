#include "algorithms/sort/programs.hpp"

#include <algorithm>
#include <bit>

#include "algorithms/group/group.hpp"
#include "array/codegen/kernel_spec.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view keys_source =
#include "keys.cl.inc"
    ;
constexpr std::string_view network_source =
#include "network.cl.inc"
    ;
constexpr std::string_view radix_cpu_source =
#include "radix_cpu.cl.inc"
    ;
constexpr std::string_view radix_gpu_source =
#include "radix_gpu.cl.inc"
    ;
constexpr std::string_view rows_cpu_source =
#include "rows_cpu.cl.inc"
    ;
constexpr std::string_view sweep_source =
#include "sweep.cl.inc"
    ;
constexpr std::string_view tile_source =
#include "tile.cl.inc"
    ;

constexpr std::int64_t min_sort_group = 32;

CompiledProgram build_sort(DeviceState& device_state, const Tuning& tuning,
                           const SortProgram& program, SortTypes types) {
    const Defines defines{{"KEY_SIZE", types.key.size()},
                          {"SIGNED", types.key.kind() == DType::Kind::integer},
                          {"INFINITY", bits_of_infinity(types.key)},
                          {"VALUE_SIZE", types.value_size},
                          {"WIDE", types.is_wide},
                          {"BITS", program.bits},
                          {"ITEMS", program.items},
                          {"LOOK_BACK_WINDOW", tuning.sort_look_back_window},
                          {"SPIN_LIMIT", tuning.sort_spin_limit}};
    ProgramSource source{
        .kernels = {"anycl_sort_count", "anycl_sort_starts", "anycl_sort_scatter"}};
    for (const auto& [name, value] : defines)
        source.text += text::concat("#define ANYCL_", name, ' ', value, '\n');
    source.text += keys_source;
    switch (program.method) {
        case SortMethod::network:
            return device_state.build(
                {source.text + std::string(network_source), {"anycl_sort_network"}});
        case SortMethod::rows_cpu:
            return device_state.build(
                {source.text + std::string(rows_cpu_source), {"anycl_sort_rows"}});
        case SortMethod::radix_cpu:
            source.text += radix_cpu_source;
            return device_state.build(source);
        case SortMethod::radix_gpu:
            source.text += text::concat(tile_source, radix_gpu_source);
            break;
        case SortMethod::sweep: source.text += text::concat(tile_source, sweep_source); break;
    }
    return build_with_group_operations(source, device_state, program.group);
}

/// Returns a program with the largest tile that the tuning allows and whose anycl_shared, in
/// tile.cl, fits local memory.
SortProgram with_largest_tile(DeviceState& device_state, const Tuning& tuning, SortMethod method,
                              SortTypes types, std::int64_t group) {
    SortProgram program{method, group};
    while (program.bins() > group) --program.bits;
    // A program that was meant for sub-groups may fall back to local memory, which needs a second
    // table.
    const std::int64_t tables = group_version(device_state) == GroupVersion::ptx ? 1 : 2;
    const std::int64_t beside_tile =
        (4 * tables * (group / 32) + 8) * program.bins() + 4 * tables * group;
    const std::int64_t widest = std::max(types.key.size(), types.value_size);
    const bool is_light = types.value_size == 0 && widest <= 4;
    program.items =
        std::min(is_light ? tuning.sort_items : tuning.sort_heavy_items,
                 (device_state.traits.local_memory - beside_tile - 64) / (group * widest));
    return program;
}

/// Returns a radix_cpu.cl program with the longest write-combining buffers that help and that fit.
SortProgram with_write_buffers(const DeviceTraits& traits, const Tuning& tuning, SortTypes types) {
    SortProgram program{.method = SortMethod::radix_cpu, .items = tuning.sort_buffer_keys};
    const std::int64_t room = std::min(tuning.sort_buffer_bytes, traits.local_memory - 8);
    const std::int64_t pair = types.key.size() + types.value_size;
    while (program.items > 1 && program.items * program.bins() * pair > room) program.items /= 2;
    return program;
}

}  // namespace

std::int64_t bits_of_infinity(DType dtype) {
    switch (dtype.code()) {
        case DType::float16: return 0x7C00;
        case DType::float32: return 0x7F800000;
        case DType::float64: return 0x7FF0000000000000;
        default: return 0;
    }
}

SortProgram sort_program(DeviceState& device_state, const Tuning& tuning, SortMethod method,
                         SortTypes types) {
    const auto build = [&](SortProgram program) {
        const CacheKey key("sort", program.method, program.group, program.items, types.key,
                           types.value_size, types.is_wide, tuning.sort_look_back_window,
                           tuning.sort_spin_limit);
        program.compiled = device_state.cached(
            key, [&] { return build_sort(device_state, tuning, program, types); });
        return program;
    };
    if (method == SortMethod::network || method == SortMethod::rows_cpu) return build({method});

    // Only building a kernel shows whether its registers allow the work-group size.
    for (std::int64_t group = std::min(tuning.sort_group, device_state.traits.max_group_size);
         method != SortMethod::radix_cpu && group >= min_sort_group; group /= 2) {
        SortProgram program = with_largest_tile(device_state, tuning, method, types, group);
        if (program.items < 1) continue;
        program = build(program);
        if (program.compiled->max_group_size >= group) return program;
    }
    return build(with_write_buffers(device_state.traits, tuning, types));
}

}  // namespace anycl::engine
