// The commands on shared virtual memory. The package has checked the addresses and the sizes.
#include "bindings.hpp"

namespace anycl::python {
namespace {

using Events = const List<Event>&;

nb::object map(const Queue& queue, Address data, Size size, cl_map_flags flags, Events after) {
    if (size == 0) return wrap(queue.marker(after));
    return wrap(
        ANYCL_CALL(clEnqueueSVMMap)
            .enqueue(after, queue.raw(), cl_bool{CL_FALSE}, flags, at<void*>(data), size.value));
}

nb::object unmap(const Queue& queue, Address data, Size size, Events after) {
    if (size == 0) return wrap(queue.marker(after));
    return wrap(ANYCL_CALL(clEnqueueSVMUnmap).enqueue(after, queue.raw(), at<void*>(data)));
}

nb::object migrate(const Queue& queue, const List<Size>& addresses, const List<Size>& sizes,
                   cl_mem_migration_flags flags, Events after) {
    if (addresses.empty()) return wrap(queue.marker(after));
    std::vector<const void*> pointers;
    for (const Size address : addresses) pointers.push_back(at<void*>(address));
    const std::vector<std::size_t> bytes(sizes.begin(), sizes.end());
    return wrap(ANYCL_CALL(clEnqueueSVMMigrateMem)
                    .enqueue(after, queue.raw(), static_cast<cl_uint>(pointers.size()),
                             pointers.data(), bytes.data(), flags));
}

}  // namespace

void bind_svm(nb::module_& module) {
    nb::class_<SvmPointer>(module, "SvmPointer")
        .def(nb::init<Address, std::size_t>())
        .def_ro("svm_ptr", &SvmPointer::address, "The address, on the host and on the devices.")
        .def_ro("size", &SvmPointer::size, "In bytes.")
        .def_rw("_is_released", &SvmPointer::is_released);
    module.def("map_svm", map);
    module.def("unmap_svm", unmap);
    module.def("migrate_svm", migrate);
    module.def("fill_svm", [](const Queue& queue, Address data, Size size, const HostView& pattern,
                              Events after) {
        return wrap(queue.fill_svm({at<void*>(data), size}, pattern.bytes(), after));
    });
}

}  // namespace anycl::python
