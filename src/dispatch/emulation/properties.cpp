// Emulates the creation of objects with a property list by the calls without one, and the reverse.
#include <map>

#include "dispatch/emulation/bodies.hpp"

namespace anycl::dispatch::emulation {
namespace {

/// A zero-ended list of keys and values, from which the known ones are taken.
class Properties {
public:
    explicit Properties(const cl_properties* list) {
        for (; list && *list; list += 2) {
            require(values_.emplace(list[0], list[1]).second, CL_INVALID_VALUE);
        }
    }

    cl_properties take(cl_properties key, cl_properties fallback) {
        const auto node = values_.extract(key);
        return node ? node.mapped() : fallback;
    }

    /// Takes a value that must lie between `low` and `high`.
    cl_uint take(cl_properties key, cl_uint fallback, cl_uint low, cl_uint high) {
        const cl_properties value = take(key, fallback);
        require(low <= value && value <= high, CL_INVALID_VALUE);
        return static_cast<cl_uint>(value);
    }

    bool empty() const { return values_.empty(); }

private:
    std::map<cl_properties, cl_properties> values_;
};

constexpr cl_bitfield host_queue_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

void require_host_queue(const Route& route, cl_bitfield flags) {
    constexpr cl_bitfield on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    if ((flags & on_device) == on_device) {
        refuse(route, "clCreateCommandQueueWithProperties", "queues on the device need OpenCL 2.0",
               CL_INVALID_QUEUE_PROPERTIES);
    }
    require((flags & (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0, CL_INVALID_VALUE);
}

}  // namespace

cl_command_queue create_queue_with_properties(const Route& route, cl_context context,
                                              cl_device_id device, const cl_queue_properties* list,
                                              cl_int* error) {
    require(belongs_to(route, device), CL_INVALID_DEVICE);
    Properties properties(list);
    const cl_bitfield flags = properties.take(CL_QUEUE_PROPERTIES, 0);
    require_host_queue(route, flags);
    if (properties.empty()) return route.calls.clCreateCommandQueue(context, device, flags, error);

    void* create = find_extension_function(route, device, "cl_khr_create_command_queue",
                                           "clCreateCommandQueueWithPropertiesKHR");
    if (!create) throw Failure{CL_INVALID_VALUE};
    return reinterpret_cast<decltype(&clCreateCommandQueueWithProperties)>(create)(context, device,
                                                                                   list, error);
}

cl_command_queue create_queue(const Route& route, cl_context context, cl_device_id device,
                              cl_command_queue_properties flags, cl_int* error) {
    require((flags & ~host_queue_flags) == 0, CL_INVALID_VALUE);
    const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return route.calls.clCreateCommandQueueWithProperties(context, device, flags ? list : nullptr,
                                                          error);
}

cl_sampler create_sampler_with_properties(const Route& route, cl_context context,
                                          const cl_sampler_properties* list, cl_int* error) {
    Properties properties(list);
    const cl_bool is_normalized =
        properties.take(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, CL_FALSE, CL_TRUE);
    const cl_addressing_mode addressing = properties.take(
        CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP, CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT);
    const cl_filter_mode filter = properties.take(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST,
                                                  CL_FILTER_NEAREST, CL_FILTER_LINEAR);
    require(properties.empty(), CL_INVALID_VALUE);
    return route.calls.clCreateSampler(context, is_normalized, addressing, filter, error);
}

cl_sampler create_sampler(const Route& route, cl_context context, cl_bool is_normalized,
                          cl_addressing_mode addressing, cl_filter_mode filter, cl_int* error) {
    const cl_sampler_properties list[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                          is_normalized,
                                          CL_SAMPLER_ADDRESSING_MODE,
                                          addressing,
                                          CL_SAMPLER_FILTER_MODE,
                                          filter,
                                          0};
    return route.calls.clCreateSamplerWithProperties(context, list, error);
}

cl_mem create_buffer_with_properties(const Route& route, cl_context context,
                                     const cl_mem_properties* list, cl_mem_flags flags, size_t size,
                                     void* host, cl_int* error) {
    require(!list || *list == 0, CL_INVALID_PROPERTY);
    return route.calls.clCreateBuffer(context, flags, size, host, error);
}

cl_mem create_buffer(const Route& route, cl_context context, cl_mem_flags flags, size_t size,
                     void* host, cl_int* error) {
    return route.calls.clCreateBufferWithProperties(context, nullptr, flags, size, host, error);
}

cl_mem create_image_with_properties(const Route& route, cl_context context,
                                    const cl_mem_properties* list, cl_mem_flags flags,
                                    const cl_image_format* format, const cl_image_desc* shape,
                                    void* host, cl_int* error) {
    require(!list || *list == 0, CL_INVALID_PROPERTY);
    return route.calls.clCreateImage(context, flags, format, shape, host, error);
}

cl_mem create_image_without_properties(const Route& route, cl_context context, cl_mem_flags flags,
                                       const cl_image_format* format, const cl_image_desc* shape,
                                       void* host, cl_int* error) {
    return route.calls.clCreateImageWithProperties(context, nullptr, flags, format, shape, host,
                                                   error);
}

}  // namespace anycl::dispatch::emulation
