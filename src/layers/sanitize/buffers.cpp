#include "layers/sanitize/buffers.hpp"

#include <bit>

#include "layers/queries.hpp"
#include "layers/sanitize/hazards.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_pointer_use = CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

bool creates_buffer(const Call& call) {
    return call.slot == ANYCL_SLOT(clCreateBuffer) ||
           call.slot == ANYCL_SLOT(clCreateBufferWithProperties);
}

/// A call that breaks a rule goes to the driver as it is, so that the error is the driver's own.
bool is_valid_creation(cl_mem_flags flags, Word size, bool has_pointer) {
    return size > 0 && std::popcount(flags & kernel_access) <= 1 &&
           std::popcount(flags & host_access) <= 1 &&
           has_pointer == ((flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0);
}

/// Returns a sub-buffer's flags with those that it inherits, or nothing if it asks for more access
/// than its parent allows.
std::optional<cl_mem_flags> inherited_flags(cl_mem_flags own, cl_mem_flags parents) {
    for (const cl_mem_flags group : {kernel_access, host_access}) {
        const cl_mem_flags wanted = own & group;
        const cl_mem_flags allowed = parents & group;
        const bool narrows =
            allowed == 0 || allowed == CL_MEM_READ_WRITE || wanted == CL_MEM_HOST_NO_ACCESS;
        if (wanted == 0) own |= allowed;
        if (wanted != 0 && wanted != allowed && !narrows) return std::nullopt;
    }
    return own;
}

/// Memory that comes from elsewhere, as from GL or a pipe's writer, changes unseen.
bool has_followed_contents(const Call& call) {
    const std::string_view name = call.signature().name;
    const auto* properties = call.get<const cl_properties*>(Role::properties);
    const cl_mem_flags standard =
        kernel_access | host_access | host_pointer_use | CL_MEM_USE_HOST_PTR;
    return (creates_buffer(call) || name.starts_with("clCreateImage")) &&
           !(properties && *properties) && (call.get(Role::flags) & ~standard) == 0;
}

/// Drivers differ on whether they report the default access, so a buffer of one byte is asked.
cl_mem_flags reported_flags(cl_mem memory, cl_mem_flags flags) {
    if (flags & kernel_access) return flags;
    const auto context = info<cl_context>(below().clGetMemObjectInfo, memory, CL_MEM_CONTEXT);
    char byte = 0;
    const cl_mem sample = below().clCreateBuffer(
        context, flags, 1, flags & CL_MEM_COPY_HOST_PTR ? &byte : nullptr, nullptr);
    if (!sample) return flags;
    const auto reported = info<cl_mem_flags>(below().clGetMemObjectInfo, sample, CL_MEM_FLAGS);
    below().clReleaseMemObject(sample);
    return reported;
}

void release_guarded(const GuardedBuffer& buffer) {
    below().clReleaseMemObject(buffer.middle);
    buffer.release_whole();
}

}  // namespace

std::shared_ptr<Memory> Buffers::create(Call& call, PlaceId place) {
    auto memory = std::make_shared<Memory>();
    memory->flags = call.get(Role::flags);
    const auto parent = state_.find<Memory>(call.object<cl_mem>());
    if (creates_buffer(call)) {
        create_buffer(call, *memory);
    } else if (parent && parent->guarded && parent->guarded->is_sub_buffer) {
        create_in_guarded(call, *memory, *parent);
    } else {
        call.forward();
    }
    if (!call.succeeded()) {
        if (call.error == CL_INVALID_OPERATION) excuse_refused_image(call);
        return nullptr;
    }

    if (parent) {
        const auto* region = static_cast<const cl_buffer_region*>(
            std::get<3>(call.as(&api::Table::clCreateSubBuffer)));
        memory->parent = parent;
        memory->allocation = parent->allocation;
        memory->extent = {region->origin, region->origin + region->size};
        memory->flags = inherited_flags(memory->flags, parent->flags).value_or(0) |
                        (parent->flags & host_pointer_use);
        state_.reporter.leave_unchecked("overruns from a sub-buffer into the rest of its buffer");
    } else if (has_followed_contents(call)) {
        add_allocation(call, *memory, place);
    }
    return memory;
}

void Buffers::create_buffer(Call& call, Memory& memory) {
    std::unique_lock lock(state_.mutex);
    const auto context = state_.registry.find<Context>(call.object<cl_context>());
    const auto zones = context ? context->guard_zones : nullptr;
    lock.unlock();
    const auto* contents = call.get<const void*>(Role::host_pointer);
    if (!zones || !is_valid_creation(memory.flags, call.get(Role::size), contents != nullptr) ||
        !zones->are_usable()) {
        call.forward();
        return;
    }

    std::string_view exception;
    if (memory.flags & CL_MEM_USE_HOST_PTR) {
        exception = "with CL_MEM_USE_HOST_PTR, which have no room for guard zones";
    } else if (is_in_callback && zones->creation_blocks()) {
        exception = "made in an event's callback";
    } else if (!has_followed_contents(call)) {
        exception = "with an extension's flags or properties";
    } else if (memory.guarded =
                   zones->create(memory.flags, call.get<std::size_t>(Role::size), contents);
               !memory.guarded) {
        exception = "that are too large for the device to add guard zones";
    }
    if (memory.guarded) {
        call.result = to_word(memory.guarded->middle);
        memory.has_empty_properties = call.get(Role::properties) != 0;
        return;
    }
    call.forward();
    if (call.succeeded())
        state_.reporter.leave_unchecked(text::concat("overruns of buffers ", exception));
}

/// OpenCL has no sub-buffers of sub-buffers, so this one is made from the whole. The rules that the
/// driver would have checked against the program's buffer are checked here.
void Buffers::create_in_guarded(Call& call, Memory& memory, const Memory& parent) {
    const auto [buffer, flags, type, details, error] = call.as(&api::Table::clCreateSubBuffer);
    const GuardedBuffer& guarded = *parent.guarded;
    const auto all_flags = inherited_flags(flags, parent.flags);
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !details || !all_flags) {
        call.conclude(CL_INVALID_VALUE);
        return;
    }
    auto region = *static_cast<const cl_buffer_region*>(details);
    if (region.origin > guarded.size || region.size > guarded.size - region.origin) {
        call.conclude(CL_INVALID_VALUE);
        return;
    }

    region.origin += guarded.offset;
    call.result =
        to_word(below().clCreateSubBuffer(guarded.whole, *all_flags, type, &region, &call.error));
    if (call.succeeded()) below().clRetainMemObject(memory.retained_parent = buffer);
}

/// Rusticl 22 makes no working image from either form of a guarded buffer.
void Buffers::excuse_refused_image(const Call& call) {
    const auto* description = call.get<const cl_image_desc*>(Role::image_description);
    const auto buffer = description ? state_.find<Memory>(description->buffer) : nullptr;
    if (buffer && buffer->guarded) {
        state_.reporter.leave_unchecked(
            "an image made from a buffer, which the driver may have refused for its guard zones "
            "alone; try --no-guards");
    }
}

void Buffers::add_allocation(const Call& call, Memory& memory, PlaceId place) {
    const auto handle = from_word<cl_mem>(call.result);
    const bool is_buffer = creates_buffer(call);
    memory.extent = {0, is_buffer ? call.get(Role::size) : packed_size_of(handle)};
    const cl_mem base =
        is_buffer ? nullptr
                  : info<cl_mem>(below().clGetMemObjectInfo, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
    const bool has_levels =
        !is_buffer && info<cl_uint>(below().clGetImageInfo, handle, CL_IMAGE_NUM_MIP_LEVELS) > 1;
    const std::uint64_t host_size = memory.flags & CL_MEM_USE_HOST_PTR ? size_of(handle) : 0;

    const std::scoped_lock lock(state_.mutex);
    // An image's pixels are not traced back to the bytes of the buffer that holds them.
    if (const auto owner = state_.registry.find<Memory>(base)) {
        memory.parent = owner;
        memory.flags = inherited_flags(memory.flags, owner->flags).value_or(0) |
                       (owner->flags & host_pointer_use);
        if (owner->allocation) mark_written(*owner->allocation, owner->extent);
    }
    if (base || has_levels) return;
    memory.bytes = memory.extent.end;
    memory.allocation =
        std::make_shared<Allocation>(Allocation{is_buffer ? text::concat("buffer ", ++buffer_count_)
                                                          : text::concat("image ", ++image_count_),
                                                place});
    if (const Word pointer = call.get(Role::host_pointer)) {
        mark_written(*memory.allocation, memory.extent);
        if (host_size > 0) state_.host_watch.share(&memory, {pointer, pointer + host_size});
    }
}

void Buffers::describe(Call& call) {
    const auto handle = call.object<cl_mem>();
    const auto memory = state_.find<Memory>(handle);
    const Word query = memory && guarded_root_of(*memory) ? call.get(Role::query) : 0;
    if (query == CL_MEM_ASSOCIATED_MEMOBJECT) {
        call.answer(memory->guarded ? nullptr : memory->parent->handle);
    } else if (query == CL_MEM_OFFSET) {
        call.answer(static_cast<std::size_t>(memory->extent.begin));
    } else if (query == CL_MEM_HOST_PTR) {
        call.answer(static_cast<void*>(nullptr));
    } else if (query == CL_MEM_FLAGS) {
        call.answer(reported_flags(handle, memory->flags));
    } else if (query == CL_MEM_PROPERTIES && memory->has_empty_properties) {
        call.answer(cl_properties{0});
    } else {
        call.forward();
    }
}

void Buffers::quarantine(Memory& memory) {
    constexpr std::size_t most_buffers = 32;
    constexpr std::size_t largest_buffer = 1 << 20;
    if (!memory.guarded || memory.guarded->size > largest_buffer || memory.has_destructor_callback)
        return;
    below().clRetainMemObject(memory.guarded->middle);
    memory.is_in_quarantine = true;
    std::unique_lock lock(state_.mutex);
    quarantine_.emplace_back(context_of(memory), *memory.guarded);
    if (quarantine_.size() <= most_buffers) return;
    const GuardedBuffer oldest = quarantine_.front().second;
    quarantine_.pop_front();
    lock.unlock();
    release_guarded(oldest);
}

void Buffers::end_quarantine(const Context& context) {
    std::vector<GuardedBuffer> ended;
    std::unique_lock lock(state_.mutex);
    std::erase_if(quarantine_, [&](const auto& entry) {
        if (entry.first == &context) ended.push_back(entry.second);
        return entry.first == &context;
    });
    lock.unlock();
    for (const GuardedBuffer& buffer : ended) release_guarded(buffer);
}

void Buffers::dispose(Memory& memory) {
    if (memory.guarded && !memory.is_in_quarantine) memory.guarded->release_whole();
    if (memory.retained_parent) below().clReleaseMemObject(memory.retained_parent);
    const std::scoped_lock lock(state_.mutex);
    state_.host_watch.unshare(&memory);
    if (memory.allocation && memory.bytes > 0) memory.allocation->pending = {};
}

}  // namespace anycl::layers::sanitize
