// This driver for soak.py wraps the one that COUNTED_DRIVER names, and counts the references that
// the process holds to each kind of object. A layer would not do, as the Python package uses no
// loader.
#include <atomic>
#include <concepts>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include "api/functions.hpp"

namespace {

using anycl::api::Table;

/// There is one counter for each handle type.
template <typename Handle>
std::atomic<long> references;

template <typename Function>
Function find_in_driver(const char* name) {
    static void* const driver = dlopen(std::getenv("COUNTED_DRIVER"), RTLD_NOW);
    return driver ? reinterpret_cast<Function>(dlsym(driver, name)) : nullptr;
}

template <std::size_t Slot, typename Function>
struct Counted;

template <std::size_t Slot, typename Result, typename... Parameters>
struct Counted<Slot, Result (*)(Parameters...)> {
    static constexpr std::string_view name = anycl::api::functions[Slot].name;
    static constexpr int change = name.starts_with("clRetain") - name.starts_with("clRelease");
    static constexpr bool creates =
        std::is_pointer_v<Result> && !name.starts_with("clEnqueue") && !name.starts_with("clGet");
    static constexpr bool gives_event = (std::same_as<Parameters, cl_event*> || ...);
    static constexpr bool matters = change != 0 || creates || gives_event;

    static inline Result (*original)(Parameters...);

    static Result call(Parameters... arguments) {
        const Result result = original(arguments...);
        const bool succeeded = std::is_pointer_v<Result> ? result != Result{} : result == Result{};
        if (!succeeded) return result;
        if constexpr (creates) ++references<Result>;
        if constexpr (change != 0) ((references<Parameters> += change), ...);
        const auto is_new_event = []<typename Argument>(Argument argument) {
            if constexpr (std::same_as<Argument, cl_event*>) return argument != nullptr;
            return false;
        };
        if ((is_new_event(arguments) || ...)) ++references<cl_event>;
        return result;
    }
};

template <std::size_t Slot, typename Function>
void count_calls(Function& entry) {
    using Wrapper = Counted<Slot, Function>;
    if constexpr (Wrapper::matters) {
        if (!entry) return;
        Wrapper::original = entry;
        entry = Wrapper::call;
    }
}

decltype(Table::clCreateKernelsInProgram) create_kernels;

/// Every object points to the driver's one table, so it is changed in place. The table must be
/// OpenCL 3.0's.
void instrument(Table& table) {
    const auto end = reinterpret_cast<std::uintptr_t>(&table + 1);
    const auto page = reinterpret_cast<std::uintptr_t>(&table) / getpagesize() * getpagesize();
    if (mprotect(reinterpret_cast<void*>(page), end - page, PROT_READ | PROT_WRITE) != 0)
        std::abort();
#define ANYCL_FUNCTION(name, parameters, major, minor, extension) \
    if (major * 10 + minor <= 30) count_calls<ANYCL_SLOT(name)>(table.name);
#define ANYCL_DIRECT3D(name)
#include "api/functions.def"

    // This is the only function whose effect on the counts does not follow from its name and types.
    create_kernels = table.clCreateKernelsInProgram;
    table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels,
                                        cl_uint* wanted_count) {
        cl_uint count = 0;
        const cl_int code = create_kernels(program, room, kernels, &count);
        if (code == CL_SUCCESS && kernels) references<cl_kernel> += count;
        if (wanted_count) *wanted_count = count;
        return code;
    };
}

cl_int list_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    static const auto list = [] {
        const auto find = find_in_driver<void* (*)(const char*)>("clGetExtensionFunctionAddress");
        const auto original =
            reinterpret_cast<decltype(&list_platforms)>(find("clIcdGetPlatformIDsKHR"));
        cl_platform_id platform = nullptr;
        if (original(1, &platform, nullptr) == CL_SUCCESS)
            instrument(**reinterpret_cast<Table**>(platform));
        return original;
    }();
    return list(room, platforms, count);
}

}  // namespace

extern "C" void* clGetExtensionFunctionAddress(const char* name) {
    const auto find = find_in_driver<void* (*)(const char*)>("clGetExtensionFunctionAddress");
    if (!find) return nullptr;
    return std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0
               ? reinterpret_cast<void*>(list_platforms)
               : find(name);
}

extern "C" void report_references(void (*report)(const char* kind, long count)) {
    report("contexts", references<cl_context>);
    report("queues", references<cl_command_queue>);
    report("buffers", references<cl_mem>);
    report("samplers", references<cl_sampler>);
    report("programs", references<cl_program>);
    report("kernels", references<cl_kernel>);
    report("events", references<cl_event>);
}
