#include "bindings.hpp"
#include "runtime/deferred_work.hpp"
#include "runtime/pool.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

using runtime::Allocation;
using runtime::Allocator;
using runtime::MemoryPool;

struct SharedPool {
    std::shared_ptr<MemoryPool> pool;
};

void bind_allocations(nb::module_& module) {
    nb::class_<Allocation>(module, "Allocation")
        .def(nb::init<>())
        .def_prop_ro("buffer",
                     [](const Allocation& self) { return address_of(self.buffer().raw()); })
        .def_prop_ro("svm", [](const Allocation& self) { return address_of(self.svm()); })
        .def_prop_ro(
            "queue",
            [](const Allocation& self) { return address_of(runtime::handle_of(self.queue())); })
        .def_prop_ro("size", &Allocation::size)
        .def("bind",
             [](Allocation& self, const MaybeQueue& to) {
                 // Unbinding waits, and should do so without the GIL.
                 if (!to.queue && self.queue()) finish(Queue(self.queue()));
                 self.bind(to.queue);
             })
        .def("free", [](Allocation& self) { self = {}; });

    nb::class_<Allocator>(module, "Allocator")
        .def_static("deferred", Allocator::deferred)
        .def_static("immediate", Allocator::immediate)
        .def_static("svm",
                    [](const Context& context, cl_mem_flags flags, cl_uint alignment,
                       const MaybeQueue& bound) {
                        return Allocator::svm(context, flags, alignment, bound.queue);
                    })
        .def("allocate", [](const Allocator& self, Size size) { return self(size); });
}

}  // namespace

void bind_pools(nb::module_& module) {
    bind_allocations(module);
    module.def("is_out_of_memory", runtime::is_out_of_memory);
    nb::class_<SharedPool>(module, "Pool")
        .def("__init__",
             [](SharedPool* self, const Allocator& allocator, unsigned leading_bits) {
                 new (self) SharedPool{
                     std::make_shared<MemoryPool>(allocator, allocator.queue(), leading_bits)};
             })
        .def_static("without_memory",
                    [](unsigned leading_bits) {
                        return SharedPool{std::make_shared<MemoryPool>(Allocation::imaginary,
                                                                       Queue(), leading_bits)};
                    })
        .def("allocate",
             [](const SharedPool& self, Size size) {
                 return without_gil([&] { return self.pool->allocate(size); });
             })
        .def("free_held", [](const SharedPool& self) { self.pool->free_held(); })
        .def("stop_holding", [](const SharedPool& self) { self.pool->stop_holding(); })
        .def("bin_of", [](const SharedPool& self, Size size) { return self.pool->bin_of(size); })
        .def("size_of", [](const SharedPool& self, Size bin) { return self.pool->size_of(bin); })
        .def("usage", [](const SharedPool& self) {
            const runtime::PoolUsage usage = self.pool->usage();
            return nb::make_tuple(usage.active_blocks, usage.held_blocks, usage.active_bytes,
                                  usage.managed_bytes);
        });
}

}  // namespace anycl::python
