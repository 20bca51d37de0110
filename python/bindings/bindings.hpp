// The parts of the module, and what the classes of OpenCL's objects have in common.
#pragma once

#include "conversions.hpp"
#include "runtime/call.hpp"
#include "runtime/deferred_work.hpp"

namespace anycl::python {

void bind_hooks(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_events(nb::module_& module);
void bind_memory(nb::module_& module);
void bind_transfers(nb::module_& module);
void bind_svm(nb::module_& module);
void bind_pools(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_kernels(nb::module_& module);
void bind_gl(nb::module_& module);
void bind_array_placement(nb::module_& module);
void bind_array_class(nb::module_& module);
void bind_array_functions(nb::module_& module);
void bind_array_manipulation(nb::module_& module);
void bind_array_elementwise(nb::module_& module);
void bind_array_reductions(nb::module_& module);
void bind_array_fusion(nb::module_& module);
void bind_array_sorting(nb::module_& module);
void bind_array_custom(nb::module_& module);
void bind_array_scans(nb::module_& module);
void bind_array_dlpack(nb::module_& module);
void bind_array_maths(nb::module_& module);

// Each of these fills a submodule, which is made when it is first needed.
void bind_arranging_functions(nb::module_& module);
void bind_contractions_functions(nb::module_& module);
void bind_fft_functions(nb::module_& module);
void bind_linalg_functions(nb::module_& module);
void bind_profiling(nb::module_& module);
void bind_random_functions(nb::module_& module);
void bind_signal_functions(nb::module_& module);
void bind_statistics_functions(nb::module_& module);
void bind_ufuncs_functions(nb::module_& module);

/// anycl/_runtime/handles.py adds the rest of what these classes have in common.
template <typename Wrapper, typename... Extras>
nb::class_<Object<Wrapper>> bind_handle(nb::module_& module, const char* name,
                                        const Extras&... extras) {
    using Native = Object<Wrapper>;
    using Raw = std::remove_cvref_t<decltype(Wrapper().raw())>;
    return nb::class_<Native>(module, name, extras...)
        .def("__init__",
             [](Native* self, Address address, bool retain) {
                 const Ownership ownership = retain ? Ownership::retain : Ownership::adopt;
                 new (self) Native{Wrapper(at<Raw>(address), ownership)};
             })
        .def_prop_ro("_address", [](const Native& self) {
            return address_of(runtime::handle_of(self.handle));
        });
}

/// Whether the environment allows compiled programs to be kept on disk.
bool may_cache();

/// A list of properties, with the zero that ends it.
template <typename Property>
std::vector<Property> terminated(const List<std::int64_t>& properties) {
    std::vector<Property> list;
    for (const std::int64_t value : properties) list.push_back(static_cast<Property>(value));
    list.push_back(0);
    return list;
}

template <typename Wrapper>
nb::list hand_over_all(std::vector<Wrapper> wrappers) {
    nb::list addresses;
    for (Wrapper& wrapper : wrappers) addresses.append(hand_over(std::move(wrapper)));
    return addresses;
}

}  // namespace anycl::python
