#include "runtime/svm.hpp"

#include <anycl/queue.hpp>
#include <anycl/svm.hpp>

#include "runtime/buffer.hpp"
#include "runtime/call.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

/// clSVMAlloc gives no error code, so this works out the likely cause.
[[noreturn]] void throw_not_allocated(const Context& context, std::size_t size) {
    for (const Device& device : context.devices()) {
        if (device.has_version(2, 0) && device.info<CL_DEVICE_SVM_CAPABILITIES>() != 0) continue;
        throw Error("clSVMAlloc", CL_INVALID_OPERATION,
                    text::concat('\'', text::printable(device.name()),
                                 "' has no shared virtual memory; use a Buffer"));
    }
    throw Error("clSVMAlloc", CL_MEM_OBJECT_ALLOCATION_FAILURE,
                text::concat("cannot allocate ", text::counted(size, "byte"),
                             " of shared virtual memory with these flags and this alignment"));
}

}  // namespace

void* runtime::allocate_svm(const Context& context, std::size_t size, cl_mem_flags flags,
                            cl_uint alignment) {
    void* memory = ANYCL_CALL(clSVMAlloc).attempt(context.raw(), flags, size, alignment);
    if (!memory) throw_not_allocated(context, size);
    return memory;
}

Svm::Svm(const Context& context, std::size_t size, cl_mem_flags flags, cl_uint alignment)
    : size_(size) {
    void* memory = runtime::allocate_svm(context, size, flags, alignment);
    memory_.reset(memory, [context](void* unused) {
        if (!dispatch::is_forked_after_startup()) dispatch::calls.clSVMFree(context.raw(), unused);
    });
}

Event Queue::copy_svm(ConstHostMemory from, HostMemory to, const Transfer& transfer) const {
    const auto call = ANYCL_CALL(clEnqueueSVMMemcpy);
    if (from.size() > to.size()) {
        throw Error(call.name, CL_INVALID_VALUE,
                    text::concat("cannot copy ", from.size(), " bytes into ", to.size()));
    }
    if (from.size() == 0) return runtime::transfer_nothing(*this, transfer);
    return call.enqueue(transfer.after, raw(), transfer.blocking, to.data(), from.data(),
                        from.size());
}

Event Queue::fill_svm(HostMemory svm, ConstHostMemory pattern, WaitList after) const {
    const auto call = ANYCL_CALL(clEnqueueSVMMemFill);
    runtime::check_pattern(call.name, pattern.size(), 0, svm.size());
    if (svm.size() == 0) return marker(after);
    return call.enqueue(after, raw(), svm.data(), pattern.data(), pattern.size(), svm.size());
}

Event Queue::migrate_svm(ConstHostMemory svm, cl_mem_migration_flags flags, WaitList after) const {
    const void* data = svm.data();
    const std::size_t size = svm.size();
    return ANYCL_CALL(clEnqueueSVMMigrateMem).enqueue(after, raw(), 1U, &data, &size, flags);
}

}  // namespace anycl
