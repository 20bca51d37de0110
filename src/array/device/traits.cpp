#include "array/device/traits.hpp"

#include <algorithm>
#include <bit>

#include "discovery/settings.hpp"
#include "os/self.hpp"
#include "runtime/call.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr cl_uint nvidia = 0x10DE;

std::string forced_variant() {
    const os::Environment environment = os::current_environment();
    std::string variant(text::trim(environment.get(discovery::variable::kernel_variant)));
    if (variant.empty()) variant = text::trim(environment.get(discovery::variable::kernel_shape));
    return text::lower(variant);
}

bool wants_gpu_kernels(const Device& device) {
    const std::string variant = forced_variant();
    if (variant == "gpu" || variant == "cpu") return variant == "gpu";
    return (device.info<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
}

bool is_discrete_gpu(const Device& device) {
    const auto is_unified = [&] { return device.info<CL_DEVICE_HOST_UNIFIED_MEMORY>(); };
    return forced_variant() == "gpu" ||
           (wants_gpu_kernels(device) && !runtime::if_known(is_unified).value_or(false));
}

std::int64_t max_group_size_of(const Device& device) {
    const std::size_t first_dimension = device.info<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0);
    return static_cast<std::int64_t>(
        std::bit_floor(std::min(device.info<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), first_dimension)));
}

std::int64_t compute_capability_of(const Device& device) {
    // These are the queries of cl_nv_device_attribute_query.
    constexpr cl_device_info major = 0x4000;
    constexpr cl_device_info minor = 0x4001;
    const auto query = [&](cl_device_info name) {
        cl_uint value = 0;
        ANYCL_CALL(clGetDeviceInfo)(device.raw(), name, sizeof value, &value, nullptr);
        return std::int64_t{value};
    };
    return runtime::if_known([&] { return 10 * query(major) + query(minor); }).value_or(0);
}

bool rounds_correctly(const Device& device) {
    return device.has_version(1, 2) &&
           (device.info<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

}  // namespace

DeviceTraits::DeviceTraits(const Device& device)
    : name(text::printable(device.name())),
      uses_gpu_kernels(wants_gpu_kernels(device)),
      is_nvidia(device.info<CL_DEVICE_VENDOR_ID>() == nvidia &&
                device.has_extension("cl_nv_device_attribute_query")),
      compute_capability(is_nvidia ? compute_capability_of(device) : 0),
      is_pocl_cpu(device.platform().name() == "Portable Computing Language" &&
                  (device.info<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0),
      is_mesa(device.platform().name() == "rusticl" || device.platform().name() == "Clover"),
      has_float64(device.has_extension("cl_khr_fp64")),
      has_int64(device.info<CL_DEVICE_PROFILE>() != "EMBEDDED_PROFILE" ||
                device.has_extension("cles_khr_int64")),
      has_int64_atomics(device.has_extension("cl_khr_int64_base_atomics")),
      is_discrete(is_discrete_gpu(device)),
      compute_units(std::max<cl_uint>(device.info<CL_DEVICE_MAX_COMPUTE_UNITS>(), 1)),
      max_group_size(max_group_size_of(device)),
      local_memory(static_cast<std::int64_t>(device.info<CL_DEVICE_LOCAL_MEM_SIZE>())),
      global_memory(static_cast<std::int64_t>(device.info<CL_DEVICE_GLOBAL_MEM_SIZE>())),
      max_buffer_size(static_cast<std::int64_t>(device.info<CL_DEVICE_MAX_MEM_ALLOC_SIZE>())),
      parameter_bytes(static_cast<std::int64_t>(device.info<CL_DEVICE_MAX_PARAMETER_SIZE>())),
      exact_options(rounds_correctly(device) ? "-cl-fp32-correctly-rounded-divide-sqrt" : ""),
      tuning(tuning_for(*this)) {}

}  // namespace anycl::engine
