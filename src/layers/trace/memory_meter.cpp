#include "layers/trace/memory_meter.hpp"

#include "layers/queries.hpp"

namespace anycl::layers::trace {

void MemoryMeter::before(const Call& call) {
    if (call.slot == ANYCL_SLOT(clReleaseMemObject)) {
        release(to_word(call.object<cl_mem>()));
    } else if (call.slot == ANYCL_SLOT(clSVMFree)) {
        release(to_word(std::get<1>(call.as(&api::Table::clSVMFree))));
    }
}

void MemoryMeter::after(const Call& call) {
    if (call.signature().result.kind == ObjectKind::memory) {
        const auto memory = from_word<cl_mem>(call.result);
        const auto parent =
            info<cl_mem>(below().clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
        retain(to_word(parent));
        add(call.result, {parent ? 0 : size_of(memory), to_word(parent)});
    } else if (call.slot == ANYCL_SLOT(clRetainMemObject)) {
        retain(to_word(call.object<cl_mem>()));
    } else if (call.slot == ANYCL_SLOT(clSVMAlloc) && call.result != 0) {
        add(call.result, {call.get(Role::size)});
    } else if (call.slot == ANYCL_SLOT(clEnqueueSVMFree) && !call.get(Role::host_code)) {
        const auto arguments = call.as(&api::Table::clEnqueueSVMFree);
        for (void* pointer : std::span(std::get<2>(arguments), std::get<1>(arguments)))
            release(to_word(pointer));
    }
}

void MemoryMeter::forget() {
    const std::scoped_lock lock(mutex_);
    allocations_.clear();
    total_ = 0;
}

void MemoryMeter::add(Word handle, const Allocation& allocation) {
    const std::scoped_lock lock(mutex_);
    allocations_[handle] = allocation;
    total_ += allocation.bytes;
    sink_.send(message::MemoryInUse{now(), total_});
}

void MemoryMeter::retain(Word handle) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = allocations_.find(handle); found != allocations_.end())
        ++found->second.references;
}

void MemoryMeter::release(Word handle) {
    const std::scoped_lock lock(mutex_);
    for (auto found = allocations_.find(handle);
         found != allocations_.end() && --found->second.references == 0;) {
        const Allocation freed = found->second;
        allocations_.erase(found);
        total_ -= freed.bytes;
        sink_.send(message::MemoryInUse{now(), total_});
        found = allocations_.find(freed.parent);
    }
}

}  // namespace anycl::layers::trace
