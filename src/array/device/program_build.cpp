#include "array/device/program_build.hpp"

#include <algorithm>
#include <bit>

#include "array/binding_hooks.hpp"
#include "array/codegen/private_names.hpp"
#include "array/device/compiler_wait.hpp"
#include "array/device/state.hpp"
#include "os/notice.hpp"
#include "runtime/background.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view prelude =
#include "prelude.cl.inc"
    ;

/// Returns how many builds of a program pass before its binary is stored.
int builds_before_storing(const Device& device, const ProgramSource& source) {
    // A binary would hold machine code for kernels that may never run.
    if (source.kernels.size() > 1 && runtime::has_own_cache(device))
        return runtime::CachedBuild::never_store;
    // PoCL loads a binary ten times as fast as it finds a source in its own cache. That repays the
    // second compilation only for a program that keeps coming back.
    return runtime::compiles_again_for_binary(device) ? 2 : 0;
}

runtime::CachedBuild cached_build_of(const DeviceState& device_state, const ProgramSource& source) {
    const DeviceTraits& traits = device_state.traits;
    if (!traits.has_int64) {
        throw Error(
            "Array", CL_INVALID_DEVICE,
            text::concat("arrays cannot compute on '", traits.name,
                         "', whose embedded profile lacks 64-bit integers (cles_khr_int64)"));
    }
    const BuildCache cache{binding_hooks.may_cache() ? BuildCache::Use::always
                                                     : BuildCache::Use::never};
    std::string text = text::concat("#define ANYCL_LAUNCH_BITS ", device_state.launch_bits,
                                    "\n#define ANYCL_HIDES_WIDENING ", traits.tuning.hides_widening,
                                    '\n', traits.tuning.drops_restrict ? "#define restrict\n" : "",
                                    prelude, with_private_names(source.text));
    // Without -w, some compilers print a count of their warnings on standard error.
    return {device_state.context_state->context,
            std::move(text),
            source.options + " -w",
            {device_state.device},
            cache,
            builds_before_storing(device_state.device, source)};
}

}  // namespace

ProgramBuild::ProgramBuild(const DeviceState& device_state, const ProgramSource& source)
    : build_(cached_build_of(device_state, source)),
      device_(device_state.device),
      kernels_(source.kernels),
      max_group_size_(device_state.traits.max_group_size) {}

CompiledProgram ProgramBuild::run() const {
    const Program program = build_.run();
    CompiledProgram compiled{.max_group_size = max_group_size_};
    for (const std::string& name : kernels_) {
        const Kernel& kernel = compiled.kernels.emplace_back(program.kernel(name));
        const auto limit = kernel.work_group_info<CL_KERNEL_WORK_GROUP_SIZE>(device_);
        compiled.max_group_size =
            std::min(compiled.max_group_size, static_cast<std::int64_t>(std::bit_floor(limit)));
    }
    return compiled;
}

CompiledProgram wait_for(const ProgramBuild& build) {
    CompiledProgram compiled;
    wait_for_compiler([&] { compiled = build.run(); });
    return compiled;
}

bool BackgroundBuild::start(const std::shared_ptr<BackgroundBuild>& build) {
    return runtime::run_in_background([weak = std::weak_ptr(build)] {
        if (const auto wanted = weak.lock()) wanted->finish();
    });
}

void BackgroundBuild::finish() {
    const std::scoped_lock lock(mutex_);
    if (is_finished_) return;
    try {
        result_ = std::make_shared<const CompiledProgram>(build_.run());
    } catch (const std::exception& error) {
        report_failed_build(error);
    }
    is_finished_ = true;
}

void report_failed_build(const std::exception& error) {
    std::string notice =
        "anycl: a kernel could not be built, so its work is done in a slower way\n";
    for (const std::string& line : text::split(error.what(), "\n"))
        notice += text::concat("  ", text::printable(line), '\n');
    os::write_notice(notice);
}

}  // namespace anycl::engine
