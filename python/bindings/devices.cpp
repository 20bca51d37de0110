// Platforms, devices, contexts and queues.
#include "bindings.hpp"
#include "dispatch/lost_gpu_notice.hpp"
#include "runtime/no_device.hpp"
#include "waiting.hpp"

namespace anycl::python {
namespace {

using Properties = List<std::int64_t>;

nb::list partition(const Device& device, const Properties& properties) {
    auto list = terminated<cl_device_partition_property>(properties);
    // A list of counts has a terminator of its own, which callers often leave out.
    list.push_back(0);
    const auto parts = ANYCL_CALL(clCreateSubDevices).list<cl_device_id>(device.raw(), list.data());
    return hand_over_all(runtime::wrap_all<Device>(parts, Ownership::adopt));
}

nb::tuple device_and_host_timer(const Device& device) {
    cl_ulong on_device = 0;
    cl_ulong on_host = 0;
    ANYCL_CALL(clGetDeviceAndHostTimer)(device.raw(), &on_device, &on_host);
    return nb::make_tuple(on_device, on_host);
}

cl_ulong host_timer(const Device& device) {
    cl_ulong time = 0;
    ANYCL_CALL(clGetHostTimer)(device.raw(), &time);
    return time;
}

Address create_context(const List<Device>& devices, const Properties& properties) {
    Context::Properties pairs;
    for (std::size_t i = 0; i + 1 < properties.size(); i += 2) {
        pairs.emplace_back(properties[i], properties[i + 1]);
    }
    return hand_over(without_gil([&] { return Context(devices, pairs); }));
}

Address create_queue_with(const Context& context, const Device& device,
                          const Properties& properties) {
    const auto list = terminated<cl_queue_properties>(properties);
    return address_of(ANYCL_CALL(clCreateCommandQueueWithProperties)
                          .create(context.raw(), device.raw(), list.data()));
}

nb::list drivers_without_devices() {
    nb::list verdicts;
    for (const discovery::Candidate& driver : dispatch::startup().candidates) {
        const bool has_devices = driver.is_kept() && !devices_of(driver.listing).empty();
        if (has_devices || driver.fate == discovery::Fate::duplicate) continue;
        verdicts.append(nb::make_tuple(to_str(driver.label()), to_str(driver.library),
                                       to_str(name_of(driver.fate)),
                                       to_str(runtime::why_no_device_from(driver))));
    }
    return verdicts;
}

/// The package calls these only after platforms(), so none of them waits for the drivers.
void bind_startup(nb::module_& module) {
    dispatch::leave_lost_gpu_notice_to_caller();
    module.def("take_lost_gpu_notice",
               [] { return to_str(dispatch::take_lost_gpu_notice(dispatch::startup())); });
    module.def("set_aside", [] { return to_str(text::join(dispatch::startup().set_aside, "\n")); });
    module.def("selection_error", [] { return to_str(dispatch::startup().selection_error); });
    module.def("drivers_without_devices", drivers_without_devices);
}

void bind_queues(nb::module_& module) {
    bind_handle<Queue>(module, "Queue").def_rw("_has_exited", &Object<Queue>::has_exited);
    module.def("create_queue", [](const Context& context, const Device& device, cl_bitfield flags) {
        return hand_over(Queue(context, device, flags));
    });
    module.def("create_queue_with", create_queue_with);
    module.def(
        "set_default_queue", [](const Context& context, const Device& device, const Queue& queue) {
            ANYCL_CALL(clSetDefaultDeviceCommandQueue)(context.raw(), device.raw(), queue.raw());
        });
    module.def("flush", [](const Queue& queue) { without_gil([&] { queue.flush(); }); });
    module.def("finish", finish);
    module.def("raw_queue", [](const Queue& queue) { return address_of(queue.raw()); });
}

}  // namespace

void bind_devices(nb::module_& module) {
    bind_handle<Platform>(module, "Platform");
    bind_handle<Device>(module, "Device");
    bind_handle<Context>(module, "Context");

    module.def("platforms", [] { return hand_over_all(without_gil(platforms)); });
    module.def("default_device", [] { return hand_over(without_gil(default_device)); });
    module.def("devices", [](const Platform& platform, cl_device_type type) {
        return hand_over_all(platform.devices(type));
    });
    module.def("unload_compiler", [](const Platform& platform) {
        ANYCL_CALL(clUnloadPlatformCompiler)(platform.raw());
    });
    module.def("partition", partition);
    module.def("device_and_host_timer", device_and_host_timer);
    module.def("host_timer", host_timer);
    module.def("create_context", create_context);
    bind_startup(module);
    bind_queues(module);
}

}  // namespace anycl::python
