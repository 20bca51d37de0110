// Emulates clCloneKernel. Arguments cannot be read back, so each is recorded as it is set.
#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <span>
#include <tuple>
#include <unordered_map>

#include "dispatch/emulation/bodies.hpp"
#include "dispatch/plain_number.hpp"

namespace anycl::dispatch::emulation {
namespace {

struct Setting {
    enum class Kind {
        value,
        svm_pointer,
        /// The value is a released object's number, or an integer that happens to equal it.
        stale_number,
    };

    Kind kind = Kind::value;
    std::size_t size = 0;
    /// The bytes are empty if the program passed null, as it does for local memory.
    std::vector<unsigned char> bytes;

    const void* data() const { return bytes.empty() ? nullptr : bytes.data(); }

    bool holds(const void* handle) const {
        return bytes.size() == sizeof handle && std::memcmp(data(), &handle, sizeof handle) == 0;
    }
};

using Settings = std::map<cl_uint, Setting>;

struct Record {
    /// The number of the program's references. The driver's count also includes the driver's own.
    std::size_t references = 1;
    Settings arguments;
    Settings exec_info;
};

/// How often the program has retained each object beyond creating it.
template <typename Handle>
using ExtraReferences = std::unordered_map<Handle, std::size_t>;

/// No driver may be called under the lock, because its callbacks take the lock too.
struct Records {
    std::mutex mutex;
    std::unordered_map<cl_kernel, Record> by_kernel;
    std::tuple<ExtraReferences<cl_mem>, ExtraReferences<cl_sampler>> extra_references;
};

template <typename Action>
auto with_records(Action action) {
    auto& records = never_destroyed<Records>();
    const std::scoped_lock lock(records.mutex);
    return action(records);
}

void remember(cl_kernel kernel, Settings Record::* group, cl_uint key, Setting::Kind kind,
              std::size_t size, const void* value) {
    with_records([&](Records& records) {
        const auto found = records.by_kernel.find(kernel);
        if (found == records.by_kernel.end()) return;
        Setting& setting = (found->second.*group)[key];
        const auto* bytes = static_cast<const unsigned char*>(value);
        setting.bytes.assign(bytes, bytes ? bytes + size : bytes);
        setting.kind = kind;
        setting.size = size;
    });
}

void begin_record(cl_kernel kernel) {
    with_records([&](Records& records) { records.by_kernel.insert_or_assign(kernel, Record{}); });
}

cl_kernel create_kernel(const Route& route, cl_program program, const char* name, cl_int* error) {
    Owned<cl_kernel> kernel(route.native.clCreateKernel(program, name, error));
    if (kernel) begin_record(kernel.get());
    return kernel.release();
}

cl_int create_kernels(const Route& route, cl_program program, cl_uint capacity, cl_kernel* kernels,
                      cl_uint* count) {
    cl_uint created = 0;
    const cl_int code =
        route.native.clCreateKernelsInProgram(program, capacity, kernels, count ? count : &created);
    if (code != CL_SUCCESS || !kernels) return code;
    for (cl_kernel kernel : std::span(kernels, std::min(capacity, count ? *count : created))) {
        begin_record(kernel);
    }
    return CL_SUCCESS;
}

cl_int retain_kernel(const Route& route, cl_kernel kernel) {
    check(route.native.clRetainKernel(kernel));
    with_records([&](Records& records) {
        const auto found = records.by_kernel.find(kernel);
        if (found != records.by_kernel.end()) ++found->second.references;
    });
    return CL_SUCCESS;
}

cl_int release_kernel(const Route& route, cl_kernel kernel) {
    // The record goes first, as another thread may get the address once the driver has freed it.
    with_records([&](Records& records) {
        const auto found = records.by_kernel.find(kernel);
        if (found != records.by_kernel.end() && --found->second.references == 0) {
            records.by_kernel.erase(found);
        }
    });
    return route.native.clReleaseKernel(kernel);
}

cl_int set_argument(const Route& route, cl_kernel kernel, cl_uint index, std::size_t size,
                    const void* value) {
    check(route.native.clSetKernelArg(kernel, index, size, value));
    remember(kernel, &Record::arguments, index, Setting::Kind::value, size, value);
    return CL_SUCCESS;
}

cl_int set_svm_argument(const Route& route, cl_kernel kernel, cl_uint index, const void* pointer) {
    check(route.native.clSetKernelArgSVMPointer(kernel, index, pointer));
    remember(kernel, &Record::arguments, index, Setting::Kind::svm_pointer, sizeof pointer,
             &pointer);
    return CL_SUCCESS;
}

cl_int set_exec_info(const Route& route, cl_kernel kernel, cl_kernel_exec_info name,
                     std::size_t size, const void* value) {
    check(route.native.clSetKernelExecInfo(kernel, name, size, value));
    remember(kernel, &Record::exec_info, name, Setting::Kind::value, size, value);
    return CL_SUCCESS;
}

template <auto native, typename Handle>
cl_int retain_object(const Route& route, Handle object) {
    check((route.native.*native)(object));
    with_records([&](Records& records) {
        ++std::get<ExtraReferences<Handle>>(records.extra_references)[object];
    });
    return CL_SUCCESS;
}

void unset(Settings& arguments, const void* object) {
    const auto holds_it = [object](const auto& each) { return each.second.holds(object); };
    if (std::ranges::none_of(arguments, holds_it)) return;
    if (!is_plain_number(object)) {
        std::erase_if(arguments, holds_it);
        return;
    }
    for (auto& each : arguments) {
        if (holds_it(each)) each.second.kind = Setting::Kind::stale_number;
    }
}

/// Kernels do not keep their arguments alive. So the program's last release unsets the object in
/// every record, or a clone would hand the driver freed memory.
template <auto native, typename Handle>
cl_int release_object(const Route& route, Handle object) {
    with_records([&](Records& records) {
        auto& extras = std::get<ExtraReferences<Handle>>(records.extra_references);
        if (const auto extra = extras.find(object); extra != extras.end()) {
            if (--extra->second == 0) extras.erase(extra);
            return;
        }
        for (auto& [kernel, record] : records.by_kernel) unset(record.arguments, object);
    });
    return (route.native.*native)(object);
}

/// The driver has accepted the setting before. If it no longer does, the setting names an
/// object or shared memory that is gone, and is of no more use to the source than to the clone.
void check_replayed(cl_int code) {
    require(code != CL_OUT_OF_HOST_MEMORY && code != CL_OUT_OF_RESOURCES, code);
}

void replay(const api::Table& calls, const Record& record, cl_kernel clone) {
    for (const auto& [index, argument] : record.arguments) {
        if (argument.kind == Setting::Kind::value) {
            check(calls.clSetKernelArg(clone, index, argument.size, argument.data()));
        } else if (argument.kind == Setting::Kind::stale_number) {
            check_replayed(calls.clSetKernelArg(clone, index, argument.size, argument.data()));
        } else {
            const void* pointer = nullptr;
            std::memcpy(&pointer, argument.data(), sizeof pointer);
            check_replayed(calls.clSetKernelArgSVMPointer(clone, index, pointer));
        }
    }
    for (const auto& [name, setting] : record.exec_info) {
        check_replayed(calls.clSetKernelExecInfo(clone, name, setting.size, setting.data()));
    }
}

}  // namespace

cl_kernel clone_kernel(const Route& route, cl_kernel source, cl_int* error) {
    const auto& calls = route.calls;
    const auto program = info<cl_program>(calls.clGetKernelInfo, source, CL_KERNEL_PROGRAM);
    auto name = info_list<char>(calls.clGetKernelInfo, source, CL_KERNEL_FUNCTION_NAME);
    name.push_back('\0');
    const auto record = with_records([&](Records& records) {
        const auto found = records.by_kernel.find(source);
        return found == records.by_kernel.end() ? std::nullopt : std::optional(found->second);
    });
    if (!record) {
        refuse(route, "clCloneKernel",
               "another loader made the kernel, so its arguments are unknown");
    }

    cl_int code = CL_SUCCESS;
    Owned<cl_kernel> clone(calls.clCreateKernel(program, name.data(), &code));
    check(code);
    replay(calls, *record, clone.get());
    return succeed(clone.release(), error);
}

void intercept_kernels(Route& route) {
    using api::Table;
    const auto intercept = [&route](auto Table::* function, auto replacement) {
        if (route.native.*function) route.calls.*function = replacement;
    };
    intercept(&Table::clCreateKernel, entry<create_kernel>);
    intercept(&Table::clCreateKernelsInProgram, entry<create_kernels>);
    intercept(&Table::clRetainKernel, entry<retain_kernel>);
    intercept(&Table::clReleaseKernel, entry<release_kernel>);
    intercept(&Table::clSetKernelArg, entry<set_argument>);
    intercept(&Table::clSetKernelArgSVMPointer, entry<set_svm_argument>);
    intercept(&Table::clSetKernelExecInfo, entry<set_exec_info>);
    intercept(&Table::clRetainMemObject, entry<retain_object<&Table::clRetainMemObject, cl_mem>>);
    intercept(&Table::clRetainSampler, entry<retain_object<&Table::clRetainSampler, cl_sampler>>);
    intercept(&Table::clReleaseMemObject,
              entry<release_object<&Table::clReleaseMemObject, cl_mem>>);
    intercept(&Table::clReleaseSampler,
              entry<release_object<&Table::clReleaseSampler, cl_sampler>>);
}

}  // namespace anycl::dispatch::emulation
