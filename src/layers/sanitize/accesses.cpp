#include "layers/sanitize/accesses.hpp"

#include <algorithm>

#include "layers/sanitize/hazards.hpp"
#include "layers/sanitize/state.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

constexpr cl_map_flags map_for_writing = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION;

/// What the launch's scalars say about the kernel's conditions.
struct Scalars {
    /// This one covers the buffers too.
    std::size_t hash = 0;
    std::size_t conditions_hash = 0;
    bool is_any_in_condition = false;
    /// A count of 0 passes a loop by, and empty arrays often come as a dummy buffer.
    bool is_condition_zero = false;
};

Scalars scalars_of(const Kernel& kernel) {
    Scalars scalars;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const std::string& value = kernel.arguments[index].value;
        scalars.hash +=
            std::hash<const void*>()(kernel.arguments[index].memory.get()) * (2 * index + 1);
        if (value.empty()) continue;
        const std::size_t hash = std::hash<std::string>()(value);
        scalars.hash = scalars.hash * 31 + hash;
        if (!kernel.facts->parameters[index].is_in_condition) continue;
        scalars.conditions_hash = scalars.conditions_hash * 31 + hash;
        scalars.is_any_in_condition = true;
        scalars.is_condition_zero |= value.find_first_not_of('\0') == std::string::npos;
    }
    return scalars;
}

Certainty writes_through(const ParameterUse& parameter, const Memory& memory) {
    // A kernel can do nothing else with write-only memory.
    const bool is_output = (memory.flags & CL_MEM_WRITE_ONLY) != 0;
    if (parameter.writes != Certainty::maybe) return parameter.writes;
    return is_output ? Certainty::surely : Certainty::maybe;
}

std::vector<Access> accesses_of_launch(const Call& call, const Kernel& kernel,
                                       const Command& command) {
    const auto* offset = call.get<const std::size_t*>(Role::global_offset);
    const auto* size = call.get<const std::size_t*>(Role::global_size);
    const std::size_t dimensions = std::min(call.get<cl_uint>(Role::dimensions), 3U);
    const bool is_empty = call.has(Role::global_size) &&
                          (!size || std::ranges::count(std::span(size, dimensions), 0U) > 0);
    if (is_empty) return {};
    const Scalars scalars = scalars_of(kernel);
    // The first work-group often skips a load, as of the sum of those before it.
    const auto* local = call.get<const std::size_t*>(Role::local_size);
    const bool may_skip_loads =
        scalars.is_condition_zero ||
        (kernel.facts->may_test_group && local && std::equal(local, local + dimensions, size));

    std::vector<Access> accesses;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const auto& memory = kernel.arguments[index].memory;
        const ParameterUse& parameter = kernel.facts->parameters[index];
        if (!memory || !memory->allocation) continue;
        if (parameter.reads == Certainty::never && parameter.writes == Certainty::never) continue;

        Use use{.command = command,
                .extent = {memory->extent.begin, memory->extent.end, Extent::Coverage::unknown},
                .writes = writes_through(parameter, *memory),
                .reads_first = parameter.reads_first && !may_skip_loads,
                .may_not_happen = scalars.is_condition_zero,
                .argument = index,
                .arguments_hash = scalars.hash};
        if (offset) std::copy_n(offset, dimensions, use.global_offset.begin());
        if (size) std::copy_n(size, dimensions, use.global_size.begin());
        if (const std::uint64_t element = parameter.element_size) {
            const auto begin = use.extent.begin + use.global_offset[0] * element;
            const auto end = std::min(begin + (size ? size[0] : 1) * element, use.extent.end);
            use.extent = {
                std::min(begin, end), end,
                scalars.is_any_in_condition ? Extent::Coverage::unknown : Extent::Coverage::all};
            use.arguments_hash = scalars.conditions_hash;
            use.is_elementwise = true;
        }
        if (use.extent.begin < use.extent.end) accesses.push_back({memory->allocation, use});
    }
    return accesses;
}

std::vector<Access> accesses_of_transfer(const Call& call, const Transfer& transfer,
                                         const Command& command, const State& state) {
    std::vector<Access> accesses;
    const auto add = [&](const std::optional<TransferSide>& side, bool writes) {
        if (!side || side->extent.begin == side->extent.end) return;
        Use use{command, side->extent, writes ? Certainty::surely : Certainty::never};
        if (!side->memory) {
            accesses.push_back({state.host_memory, use});
            return;
        }
        const auto memory = state.registry.find<Memory>(side->memory);
        if (!memory || !memory->allocation) return;
        use.extent = use.extent.shifted(memory->extent.begin);
        // Programs map pinned memory for reading, and then use it as the target of their reads.
        const bool is_staging =
            call.action() == Action::map && (memory->flags & CL_MEM_ALLOC_HOST_PTR);
        use.reads_first = !writes && !is_staging;
        accesses.push_back({memory->allocation, use});
    };
    add(transfer.source, call.action() == Action::map && (call.get(Role::flags) & map_for_writing));
    add(transfer.target, true);

    if (call.slot == ANYCL_SLOT(clEnqueueNativeKernel)) {
        const auto arguments = call.as(&api::Table::clEnqueueNativeKernel);
        for (const cl_mem handle : std::span(std::get<5>(arguments), std::get<4>(arguments))) {
            if (const auto memory = state.registry.find<Memory>(handle);
                memory && memory->allocation)
                mark_written(*memory->allocation, memory->extent);
        }
    }
    return accesses;
}

/// The unmap of a mapping for writing is what writes the memory.
std::vector<Access> accesses_of_unmap(const Call& call, const Command& command,
                                      const State& state) {
    const auto memory = state.registry.find<Memory>(call.get<cl_mem>(Role::target));
    if (!memory || !memory->allocation) return {};
    const auto& mappings = memory->allocation->mappings;
    const auto mapping =
        std::ranges::find(mappings, call.get(Role::host_pointer), &Mapping::pointer);
    const bool has_written = mapping != mappings.end() && mapping->use.writes == Certainty::surely;
    return {{memory->allocation,
             {command, has_written ? mapping->use.extent : Extent{},
              has_written ? Certainty::surely : Certainty::never}}};
}

}  // namespace

message::Evidence Use::describe() const {
    const char* verb = " reads";
    if (command.function->action == Action::map) {
        verb = writes == Certainty::never ? " maps for reading" : " maps for writing";
    } else if (writes == Certainty::surely) {
        verb = " writes";
    } else if (writes == Certainty::maybe) {
        verb = " uses";
    }
    const auto object =
        command.kernel ? command.kernel->argument_title(argument)
                       : text::counted(static_cast<std::size_t>(extent.end - extent.begin), "byte");
    return {text::concat(command.title(), verb, ' ', object, " on queue ", command.queue),
            command.place};
}

message::Found finding_about(const Use& use, FindingId id, std::string summary, std::string fix) {
    message::Found found{.id = id,
                         .summary = std::move(summary),
                         .evidence = {use.describe()},
                         .fix = std::move(fix)};
    if (const auto& kernel = use.command.kernel) {
        found.kernel = kernel->name;
        found.argument = kernel->parameter_name(use.argument);
    }
    return found;
}

std::vector<Access> accesses_of(const Call& call, const Transfer& transfer, const Command& command,
                                const State& state) {
    if (const auto kernel = state.registry.find<Kernel>(call.object<cl_kernel>()))
        return accesses_of_launch(call, *kernel, command);
    if (call.action() == Action::unmap) return accesses_of_unmap(call, command, state);
    return accesses_of_transfer(call, transfer, command, state);
}

}  // namespace anycl::layers::sanitize
