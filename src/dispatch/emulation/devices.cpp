// Emulates sub-devices. OpenCL 1.2 adopted cl_ext_device_fission, with other values for its
// constants.
#include <span>

#include "dispatch/emulation/bodies.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch::emulation {
namespace {

struct ConstantPair {
    cl_long core;
    cl_long ext;
};

constexpr ConstantPair schemes[] = {
    {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_EQUALLY_EXT},
    {CL_DEVICE_PARTITION_BY_COUNTS, CL_DEVICE_PARTITION_BY_COUNTS_EXT},
    {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT},
};

constexpr ConstantPair domains[] = {
    {CL_DEVICE_AFFINITY_DOMAIN_NUMA, CL_AFFINITY_DOMAIN_NUMA_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, CL_AFFINITY_DOMAIN_L4_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, CL_AFFINITY_DOMAIN_L3_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, CL_AFFINITY_DOMAIN_L2_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, CL_AFFINITY_DOMAIN_L1_CACHE_EXT},
    {CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE, CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT},
};

constexpr ConstantPair errors[] = {
    {CL_DEVICE_PARTITION_FAILED, CL_DEVICE_PARTITION_FAILED_EXT},
    {CL_INVALID_DEVICE_PARTITION_COUNT, CL_INVALID_PARTITION_COUNT_EXT},
};

using Column = cl_long ConstantPair::*;

std::optional<cl_long> translate(std::span<const ConstantPair> words, cl_long word, Column from,
                                 Column to) {
    for (const ConstantPair& pair : words) {
        if (pair.*from == word) return pair.*to;
    }
    return std::nullopt;
}

/// Translates the list from core to EXT constants or back, calls `create` with it, and translates
/// the error code the other way.
template <typename Theirs, typename Ours, typename Create>
cl_int partition(const Ours* list, Column from, Column to, Create create) {
    const auto known = [&](std::span<const ConstantPair> words, Ours word) {
        const auto translation = translate(words, static_cast<cl_long>(word), from, to);
        require(translation.has_value(), CL_INVALID_VALUE);
        return static_cast<Theirs>(*translation);
    };
    if (!list) return CL_INVALID_VALUE;
    std::vector<Theirs> translated{known(schemes, *list)};
    const cl_long scheme =
        *translate(schemes, static_cast<cl_long>(*list++), from, &ConstantPair::core);
    if (scheme == CL_DEVICE_PARTITION_BY_COUNTS) {
        while (*list) translated.push_back(static_cast<Theirs>(*list++));
    }
    translated.push_back(scheme == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN
                             ? known(domains, *list)
                             : static_cast<Theirs>(*list));
    require(list[1] == 0, CL_INVALID_VALUE);
    translated.push_back(0);

    const cl_int code = create(translated.data());
    return static_cast<cl_int>(translate(errors, code, to, from).value_or(code));
}

/// Returns whether `device` is a sub-device, and fails if it is not a device at all.
bool is_sub_device(const Route& route, cl_device_id device) {
    const auto query = route.calls.clGetDeviceInfo;
    info<cl_device_type>(query, device, CL_DEVICE_TYPE);
    return text::has_word(route.extensions, "cl_ext_device_fission") &&
           find_info<cl_device_id>(query, device, CL_DEVICE_PARENT_DEVICE_EXT).value_or(nullptr);
}

}  // namespace

cl_int create_sub_devices(const Route& route, cl_device_id device,
                          const cl_device_partition_property* list, cl_uint capacity,
                          cl_device_id* devices, cl_uint* count) {
    return partition<cl_device_partition_property_ext>(
        list, &ConstantPair::core, &ConstantPair::ext, [&](const auto* translated) {
            return route.calls.clCreateSubDevicesEXT(device, translated, capacity, devices, count);
        });
}

cl_int create_sub_devices_ext(const Route& route, cl_device_id device,
                              const cl_device_partition_property_ext* list, cl_uint capacity,
                              cl_device_id* devices, cl_uint* count) {
    return partition<cl_device_partition_property>(
        list, &ConstantPair::ext, &ConstantPair::core, [&](const auto* translated) {
            return route.calls.clCreateSubDevices(device, translated, capacity, devices, count);
        });
}

cl_int retain_device(const Route& route, cl_device_id device) {
    return is_sub_device(route, device) ? route.calls.clRetainDeviceEXT(device) : CL_SUCCESS;
}

cl_int release_device(const Route& route, cl_device_id device) {
    return is_sub_device(route, device) ? route.calls.clReleaseDeviceEXT(device) : CL_SUCCESS;
}

cl_int retain_device_ext(const Route& route, cl_device_id device) {
    return route.calls.clRetainDevice(device);
}

cl_int release_device_ext(const Route& route, cl_device_id device) {
    return route.calls.clReleaseDevice(device);
}

}  // namespace anycl::dispatch::emulation
