// Measures a forwarded call through anycl's loader and through the system's, in one run.

#include <benchmark/benchmark.h>

#include "api/functions.hpp"
#include "os/library.hpp"

namespace {

using namespace anycl;

#define FUNCTION(library, name) reinterpret_cast<decltype(&name)>((library).symbol(#name))

/// clRetainDevice does nothing for a root device, and clGetDeviceInfo is a typical cheap call.
enum class Call { retain_device, get_device_info };

void forwarded_call(benchmark::State& state, const char* loader, Call call, bool direct) {
    const auto library = os::Library::open(loader);
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    if (!library ||
        FUNCTION(library.value, clGetPlatformIDs)(1, &platform, nullptr) != CL_SUCCESS ||
        FUNCTION(library.value, clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device,
                                                nullptr) != CL_SUCCESS) {
        state.SkipWithError("this loader has no device");
        return;
    }
    const api::Table& driver = **reinterpret_cast<const api::Table* const*>(device);
    const auto retain = direct ? driver.clRetainDevice : FUNCTION(library.value, clRetainDevice);
    const auto get_info =
        direct ? driver.clGetDeviceInfo : FUNCTION(library.value, clGetDeviceInfo);
    cl_uint units = 0;
    if (call == Call::retain_device) {
        for ([[maybe_unused]] auto round : state) retain(device);
    } else {
        for ([[maybe_unused]] auto round : state) {
            get_info(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr);
        }
    }
}

BENCHMARK_CAPTURE(forwarded_call, retain / direct, ANYCL_SYSTEM_LOADER, Call::retain_device, true);
BENCHMARK_CAPTURE(forwarded_call, retain / system, ANYCL_SYSTEM_LOADER, Call::retain_device, false);
BENCHMARK_CAPTURE(forwarded_call, retain / anycl, ANYCL_LOADER, Call::retain_device, false);
BENCHMARK_CAPTURE(forwarded_call, info / direct, ANYCL_SYSTEM_LOADER, Call::get_device_info, true);
BENCHMARK_CAPTURE(forwarded_call, info / system, ANYCL_SYSTEM_LOADER, Call::get_device_info, false);
BENCHMARK_CAPTURE(forwarded_call, info / anycl, ANYCL_LOADER, Call::get_device_info, false);

}  // namespace

BENCHMARK_MAIN();
