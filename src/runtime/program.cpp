#include <algorithm>
#include <iterator>

#include <anycl/program.hpp>

#include "api/build_options.hpp"
#include "runtime/build_failure.hpp"
#include "runtime/call.hpp"
#include "runtime/program_origin.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl {
namespace {

using DeviceList = runtime::RawList<cl_device_id>;

cl_program create(const Context& context, std::string_view source) {
    // A length of zero asks the driver to look for the terminator, which a string has.
    const std::string utf8 = text::decode(source).text;
    const char* start = utf8.c_str();
    const std::size_t length = utf8.size();
    return ANYCL_CALL(clCreateProgramWithSource).create(context.raw(), 1U, &start, &length);
}

/// Adds -cl-kernel-arg-info. A compiler may fail only because of it, as NVIDIA's does on a kernel
/// without parameters.
std::string with_argument_info(std::string_view options, const std::vector<Device>& devices) {
    constexpr std::string_view option = "-cl-kernel-arg-info";
    const bool understood =
        std::ranges::all_of(devices, [](const Device& device) { return device.has_version(1, 2); });
    if (!understood || text::has_word(options, option)) return std::string(options);
    // The option goes first, so that a dangling -D or -I cannot swallow it.
    return text::concat(option, options.empty() ? "" : " ", options);
}

std::string explain_missing_kernel(const Program& program, std::string_view name) {
    std::vector<std::string> names;
    for (const Kernel& kernel : program.kernels()) names.push_back(kernel.name());
    return text::concat("the program has no kernel '", name, "'; it has ",
                        names.empty() ? "none" : text::join(names, ", "));
}

bool lacks_executable(const Program& program) {
    cl_uint count = 0;
    return ANYCL_CALL(clCreateKernelsInProgram).attempt(program.raw(), 0U, nullptr, &count) ==
           CL_INVALID_PROGRAM_EXECUTABLE;
}

cl_int compile_with(const Program& program, const std::string& options,
                    const Program::Headers& headers, const std::vector<Device>& devices) {
    const DeviceList ids(devices);
    std::vector<const char*> names;
    std::vector<Program> sources;
    for (const auto& [name, source] : headers) {
        names.push_back(name.c_str());
        sources.push_back(source);
    }
    const runtime::RawList<cl_program> includes(sources);
    return ANYCL_CALL(clCompileProgram)
        .attempt(program.raw(), ids.size(), ids.data(), api::single_spaced(options).c_str(),
                 includes.size(), includes.data(), names.empty() ? nullptr : names.data(), nullptr,
                 nullptr);
}

/// Calls `attempt(options)` with the argument info and, if that fails, as the caller asked.
cl_int with_argument_info_if_possible(std::string_view options, const std::vector<Device>& devices,
                                      const auto& attempt) {
    const std::string extended = with_argument_info(options, devices);
    const cl_int code = attempt(extended);
    return code == CL_SUCCESS || extended == options ? code : attempt(std::string(options));
}

}  // namespace

struct Program::Compilation {
    std::string options;
    Headers headers;
    std::vector<Device> devices;
};

Program::Program(const Context& context, std::string_view source)
    : Handle(create(context, source), Ownership::adopt) {}

Program Program::from_binaries(const Context& context, const std::vector<Binary>& binaries,
                               const std::vector<Device>& devices) {
    const auto call = ANYCL_CALL(clCreateProgramWithBinary);
    const DeviceList ids(devices.empty() ? context.devices() : devices);
    if (binaries.size() != ids.size()) {
        throw Error(call.name, CL_INVALID_VALUE,
                    text::concat("each device needs one binary, but got ", binaries.size(), " for ",
                                 text::counted(ids.size(), "device")));
    }
    std::vector<const unsigned char*> starts;
    std::vector<std::size_t> sizes;
    for (const Binary& binary : binaries) {
        starts.push_back(reinterpret_cast<const unsigned char*>(binary.data()));
        sizes.push_back(binary.size());
    }
    return {
        call.create(context.raw(), ids.size(), ids.data(), sizes.data(), starts.data(), nullptr),
        Ownership::adopt};
}

Program Program::from_il(const Context& context, ConstHostMemory il) {
    return {ANYCL_CALL(clCreateProgramWithIL).create(context.raw(), il.data(), il.size()),
            Ownership::adopt};
}

Program Program::build(std::string_view options, const std::vector<Device>& devices) const {
    const auto call = ANYCL_CALL(clBuildProgram);
    if (const auto original = runtime::original_options(raw())) {
        if (*original == options) return *this;
        // The driver would link the binary again, and silently ignore a new -D.
        throw Error(call.name, CL_INVALID_OPERATION,
                    "a program from the cache cannot be built with other options; call "
                    "build_cached() again");
    }
    const auto targets = devices.empty() ? this->devices() : devices;
    const DeviceList ids(devices);
    const cl_int code =
        with_argument_info_if_possible(options, targets, [&](const std::string& all) {
            return call.attempt(raw(), ids.size(), ids.data(), api::single_spaced(all).c_str(),
                                nullptr, nullptr);
        });
    if (code != CL_SUCCESS) throw runtime::build_failure(call.name, code, *this, targets, options);
    return *this;
}

Program Program::compile(std::string_view options, const Headers& headers,
                         const std::vector<Device>& devices) const {
    const auto targets = devices.empty() ? this->devices() : devices;
    const cl_int code = with_argument_info_if_possible(
        options, targets,
        [&](const std::string& all) { return compile_with(*this, all, headers, devices); });
    if (code != CL_SUCCESS)
        throw runtime::build_failure("clCompileProgram", code, *this, targets, options, headers);
    compilation_ =
        std::make_shared<const Compilation>(Compilation{std::string(options), headers, devices});
    return *this;
}

Program Program::link(const std::vector<Program>& programs, std::string_view options,
                      const std::vector<Device>& devices) {
    const auto call = ANYCL_CALL(clLinkProgram);
    if (programs.empty()) throw Error(call.name, CL_INVALID_VALUE, "there is no program to link");
    const Context context = programs.front().context();
    const DeviceList ids(devices);
    cl_int code = CL_SUCCESS;
    const auto link_all = [&](const std::vector<Program>& parts) {
        const runtime::RawList<cl_program> inputs(parts);
        return Program(
            call.attempt(context.raw(), ids.size(), ids.data(), api::single_spaced(options).c_str(),
                         inputs.size(), inputs.data(), nullptr, nullptr, &code),
            Ownership::adopt);
    };
    const auto without_argument_info = [&](const Program& part) {
        const auto& given = part.compilation_;
        const std::string source = given ? part.info<CL_PROGRAM_SOURCE>() : "";
        if (source.empty()) return part;
        Program again(context, source);
        return compile_with(again, given->options, given->headers, given->devices) == CL_SUCCESS
                   ? again
                   : part;
    };
    Program linked = link_all(programs);
    if (code != CL_SUCCESS) {
        std::vector<Program> plain;
        std::ranges::transform(programs, std::back_inserter(plain), without_argument_info);
        if (plain != programs) linked = link_all(plain);
    }
    if (code == CL_SUCCESS) return linked;
    throw runtime::build_failure(call.name, code, linked,
                                 devices.empty() ? context.devices() : devices, options);
}

Kernel Program::kernel(std::string_view name) const {
    const auto call = ANYCL_CALL(clCreateKernel);
    cl_int code = CL_SUCCESS;
    const cl_kernel kernel = call.attempt(raw(), std::string(name).c_str(), &code);
    // Oclgrind blames the name even if the program was never built.
    if (code == CL_INVALID_KERNEL_NAME && lacks_executable(*this))
        code = CL_INVALID_PROGRAM_EXECUTABLE;
    if (code == CL_INVALID_KERNEL_NAME) {
        throw Error(call.name, code, runtime::if_known([&] {
                                         return explain_missing_kernel(*this, name);
                                     }).value_or(""));
    }
    call.check(code);
    return {kernel, Ownership::adopt};
}

std::vector<Kernel> Program::kernels() const {
    return runtime::wrap_all<Kernel>(ANYCL_CALL(clCreateKernelsInProgram).list<cl_kernel>(raw()),
                                     Ownership::adopt);
}

std::vector<Device> Program::devices() const {
    return runtime::wrap_all<Device>(info<CL_PROGRAM_DEVICES>(), Ownership::retain);
}

std::vector<Program::Binary> Program::binaries() const {
    std::vector<Binary> binaries;
    std::vector<std::byte*> starts;
    for (const std::size_t size : info<CL_PROGRAM_BINARY_SIZES>()) {
        starts.push_back(binaries.emplace_back(size).data());
    }
    ANYCL_CALL(clGetProgramInfo)(raw(), cl_program_info{CL_PROGRAM_BINARIES},
                                 starts.size() * sizeof(std::byte*), starts.data(), nullptr);
    return binaries;
}

}  // namespace anycl
