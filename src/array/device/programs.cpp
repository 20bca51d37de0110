// DeviceState's cache of compiled programs, and its choice of when to build one.
#include "array/device/compiler_wait.hpp"
#include "array/device/state.hpp"

namespace anycl::engine {

CompiledProgram DeviceState::build(const ProgramSource& source) const {
    return wait_for(ProgramBuild(*this, source));
}

const Kernel& DeviceState::kernel_for(const Kernel& kernel, std::span<const Argument> arguments) {
    const auto is_svm = [](const Argument& each) { return each.kind() == Argument::Kind::svm; };
    if (std::ranges::none_of(arguments, is_svm)) return kernel;
    CacheKey key("svm", reinterpret_cast<std::uintptr_t>(kernel.raw()));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (is_svm(arguments[i])) key.append(i);
    }
    if (const KernelForSvm* known = kernels_for_svm_.find(key)) return known->twin;
    const Program program(kernel.info<CL_KERNEL_PROGRAM>(), Ownership::retain);
    return kernels_for_svm_.insert(key, {kernel, program.kernel(kernel.name())}).twin;
}

std::shared_ptr<const CompiledProgram> DeviceState::find(const CacheKey& key) {
    const auto lock = context_state->lock();
    const auto* found = programs_.find(key);
    return found ? *found : nullptr;
}

std::shared_ptr<const CompiledProgram> DeviceState::insert(const CacheKey& key,
                                                           CompiledProgram compiled) {
    auto shared = std::make_shared<const CompiledProgram>(std::move(compiled));
    const auto lock = context_state->lock();
    postponed_.erase(key);
    return programs_.insert(key, std::move(shared));
}

DeviceState::PostponedProgram DeviceState::add_work(const CacheKey& key, std::int64_t work) {
    const auto lock = context_state->lock();
    PostponedProgram& postponed = postponed_.insert(key, {});
    const PostponedProgram before = postponed;
    postponed.work = std::min(postponed.work + work, traits.tuning.work_before_wait);
    return before;
}

std::shared_ptr<BackgroundBuild> DeviceState::adopt(const CacheKey& key, ProgramBuild build) {
    auto shared = std::make_shared<BackgroundBuild>(std::move(build));
    const auto lock = context_state->lock();
    PostponedProgram& postponed = postponed_.insert(key, {});
    // Another thread may have come first.
    if (!postponed.build) postponed.build = shared;
    return postponed.build;
}

std::shared_ptr<const CompiledProgram> DeviceState::build_if_due(
    const CacheKey& key, std::int64_t work, const std::function<ProgramSource()>& make_source) {
    if (eager_builds > 0) {
        --eager_builds;
        return insert(key, build(make_source()));
    }
    const Tuning& tuning = traits.tuning;
    work = work >= tuning.large_work ? tuning.work_before_wait : work + tuning.work_of_launch;
    auto [earlier_work, background] = add_work(key, work);
    const std::int64_t total = earlier_work + work;
    bool must_wait = total >= tuning.work_before_wait;

    if (!background) {
        const bool is_due = total >= tuning.work_before_build;
        if (!is_due && earlier_work > 0) return nullptr;
        ProgramBuild program_build(*this, make_source());
        must_wait = must_wait || program_build.was_built_before();
        if (!is_due && !must_wait) return nullptr;
        background = adopt(key, std::move(program_build));
        must_wait =
            must_wait || !tuning.builds_in_background || !BackgroundBuild::start(background);
    }
    if (must_wait && !background->is_finished()) wait_for_compiler([&] { background->finish(); });
    const auto compiled = background->result();
    return compiled ? insert(key, *compiled) : nullptr;
}

}  // namespace anycl::engine
