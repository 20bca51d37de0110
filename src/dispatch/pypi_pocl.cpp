#include "dispatch/pypi_pocl.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

#include "discovery/log.hpp"
#include "discovery/prober.hpp"
#include "dispatch/append_only_list.hpp"
#include "dispatch/emulation/call.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch::pypi_pocl {
namespace {

/// The code of pocl_get_llvm_cpu_name(), up to where its call of strncpy() returns. It holds the
/// distances to three other functions, so no other build of PoCL has these bytes.
constexpr unsigned char known_code[] = {
    0x55, 0x53, 0x48, 0x83, 0xec, 0x08, 0xe8, 0x05, 0x8a, 0xb0, 0x03, 0x48, 0x85, 0xd2, 0x74,
    0x30, 0x48, 0x89, 0xc5, 0x48, 0x89, 0xd3, 0x48, 0x8d, 0x7a, 0x01, 0xe8, 0x41, 0xb1, 0xec,
    0xff, 0x48, 0x89, 0xda, 0x48, 0x89, 0xee, 0x48, 0x89, 0xc7, 0xe8, 0x43, 0xa0, 0xec, 0xff};
/// The distance from that code to strncpy()'s entry in the library's GOT, which stays writable.
constexpr std::size_t distance_to_strncpy = 0x4cbcf60;

/// The name that Clang refuses.
constexpr std::string_view unknown_processor = "generic";

struct Prepared {
    std::string path;
    const void* look_up;
    const void* end_of_known_code;
};

constinit AppendOnlyList<Prepared> prepared;
constinit AppendOnlyList<std::string> link_failures;
constinit std::atomic<bool> is_known_to_link{false};

/// Returns the processor that PoCL's built-in functions for this machine were compiled for, as
/// vectors must be passed in their ABI, or null if neither fits. No name may be longer than
/// `unknown_processor`.
const char* processor_name() {
#if defined(__x86_64__) && defined(__ELF__)
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
        return nullptr;
    if (!__builtin_cpu_supports("avx512f")) return "haswell";
    if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd"))
        return "skx";
#endif
    return nullptr;
}

/// Replaces the library's strncpy(). The processor's name also keys PoCL's cache, so different
/// processors share no kernel.
char* copy_and_rename(char* target, const char* source, std::size_t size) {
    const void* caller = __builtin_return_address(0);
    const bool is_the_name =
        prepared.find([caller](const Prepared& each) { return each.end_of_known_code == caller; });
    return std::strncpy(target, is_the_name ? processor_name() : source, size);
}

void name_the_processor(unsigned char* code, const std::string& path, bool is_probing) {
    // This call also has the dynamic linker fill the entry, so that it will not do so later.
    char* own_name = reinterpret_cast<char* (*)()>(code)();
    const bool is_unknown = own_name == unknown_processor;
    std::free(own_name);
    if (!is_unknown || !processor_name()) return;

    // PoCL will call this code for good, so the library that holds it must never be unloaded.
    auto* const replacement = reinterpret_cast<void*>(&copy_and_rename);
    const auto modules = os::loaded_modules();
    if (const auto* own = os::module_of(modules, replacement); own && !own->path.empty())
        os::Library::open(own->path);
    std::memcpy(code + distance_to_strncpy, static_cast<const void*>(&replacement), sizeof(void*));

    const auto repair = text::concat(discovery::processor_repair, processor_name());
    discovery::log(text::concat(path, ": ", repair));
    if (is_probing) os::write_error(repair + '\n');
}

const Prepared* prepared_for(const Route& route) {
    const auto* look_up = reinterpret_cast<const void*>(route.look_up);
    return prepared.find([look_up](const Prepared& each) { return each.look_up == look_up; });
}

/// Only a real link shows whether the linker and all its inputs are there, so a child tries one.
bool can_link(const Route& route) {
    if (is_known_to_link) return true;
    const discovery::ProbeRequest request{.libraries = {prepared_for(route)->path}, .device = 0};
    const auto verdict = discovery::Prober(discovery::Host::current()).probe({request}).front();
    if (!verdict.fault || !text::contains(verdict.output, "linker command failed"))
        return is_known_to_link = true;

    auto lines = text::split(verdict.output, "\n");
    std::erase_if(lines, [](const auto& line) { return !text::contains(line, "ld"); });
    discovery::log(link_failures.add(text::concat(
        "error: PyPI's PoCL cannot link kernels here, so anycl refused a build whose first launch "
        "would abort the program. PoCL needs the linker ld on PATH, with GCC's and libc's "
        "development files: `apt install binutils gcc libc6-dev` or `dnf install gcc`. Or use "
        "`pip install intel-opencl-rt intel-cmplr-lib-rt`, which needs none, and uninstall "
        "pocl-binary-distribution. A test build gave:\n",
        text::join(lines, "\n"))));
    return false;
}

using Notify = void(CL_CALLBACK*)(cl_program, void*);

cl_int refuse_build(cl_int code, cl_program program, Notify notify, void* data) {
    if (notify) notify(program, data);
    return code;
}

cl_int build_program(const Route& route, cl_program program, cl_uint count,
                     const cl_device_id* devices, const char* options, Notify notify, void* data) {
    if (!can_link(route)) return refuse_build(CL_BUILD_PROGRAM_FAILURE, program, notify, data);
    return route.native.clBuildProgram(program, count, devices, options, notify, data);
}

cl_int compile_program(const Route& route, cl_program program, cl_uint count,
                       const cl_device_id* devices, const char* options, cl_uint header_count,
                       const cl_program* headers, const char** names, Notify notify, void* data) {
    if (!can_link(route)) return refuse_build(CL_COMPILE_PROGRAM_FAILURE, program, notify, data);
    return route.native.clCompileProgram(program, count, devices, options, header_count, headers,
                                         names, notify, data);
}

/// Until a build is let through, every program has the status and the log of the last refusal.
cl_int get_build_info(const Route& route, cl_program program, cl_device_id device,
                      cl_program_build_info query, std::size_t room, void* value,
                      std::size_t* size) {
    const auto answer = [&](const void* bytes, std::size_t count) {
        if (value && room < count) return CL_INVALID_VALUE;
        if (value) std::memcpy(value, bytes, count);
        if (size) *size = count;
        return CL_SUCCESS;
    };
    const std::string* failure = link_failures.find([](const auto&) { return !is_known_to_link; });
    const cl_build_status status = CL_BUILD_ERROR;
    if (failure && query == CL_PROGRAM_BUILD_STATUS) return answer(&status, sizeof status);
    if (failure && query == CL_PROGRAM_BUILD_LOG)
        return answer(failure->c_str(), failure->size() + 1);
    return route.native.clGetProgramBuildInfo(program, device, query, room, value, size);
}

}  // namespace

void prepare(os::Library library, const std::string& path,
             const std::vector<os::Module>& earlier_modules) {
    auto* code = static_cast<unsigned char*>(library.symbol("pocl_get_llvm_cpu_name"));
    if (!code || os::readable_size(code, sizeof known_code) < sizeof known_code ||
        !std::ranges::equal(known_code, std::span(code, sizeof known_code)))
        return;
    const discovery::Settings settings(discovery::Host::current().environment);
    if (settings.strict) return;
    prepared.add({path, library.symbol("clGetExtensionFunctionAddress"), code + sizeof known_code});
    // A device that another loader has started keeps the old name, and must not meet the new one.
    if (!os::module_of(earlier_modules, code)) name_the_processor(code, path, settings.probing);
    // A probe must be allowed to abort, since that is how a link failure is detected.
    if (settings.probing) is_known_to_link = true;
}

void guard_builds(Route& route) {
    if (!prepared_for(route)) return;
    route.calls.clBuildProgram = emulation::entry<build_program>;
    route.calls.clCompileProgram = emulation::entry<compile_program>;
    route.calls.clGetProgramBuildInfo = emulation::entry<get_build_info>;
}

}  // namespace anycl::dispatch::pypi_pocl
