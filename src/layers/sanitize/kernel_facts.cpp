#include "layers/sanitize/kernel_facts.hpp"

#include <algorithm>

#include "layers/queries.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

constexpr std::string_view keep_names = "-cl-kernel-arg-info";

/// The option came with OpenCL 1.2.
bool can_keep_names(cl_program program) {
    const auto devices =
        info_list<cl_device_id>(below().clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    return std::ranges::all_of(devices, [](cl_device_id device) {
        return api::Version::parse(info_text(below().clGetDeviceInfo, device, CL_DEVICE_VERSION)) >=
               api::Version{1, 2};
    });
}

/// A const pointer may be cast, so the driver's qualifiers prove less than the source does.
ParameterUse use_by_declaration(cl_kernel kernel, cl_uint index) {
    const auto ask = below().clGetKernelArgInfo;
    ParameterUse use{info_text(ask, kernel, index, CL_KERNEL_ARG_NAME)};
    if (info<cl_uint>(ask, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER) ==
        CL_KERNEL_ARG_ADDRESS_CONSTANT)
        use.writes = Certainty::never;
    return use;
}

}  // namespace

std::string KernelFacts::title() const { return text::concat("kernel '", name, '\''); }

std::string KernelFacts::parameter_name(std::size_t index) const {
    const bool is_named = index < parameters.size() && !parameters[index].name.empty();
    return is_named ? parameters[index].name : std::to_string(index);
}

std::string KernelFacts::argument_title(std::size_t index) const {
    const auto label = parameter_name(index);
    return "argument " + (label == std::to_string(index) ? label : text::concat('\'', label, '\''));
}

void ProgramFacts::build(Call& call) {
    const auto* given = call.get<const char*>(Role::options);
    const std::string options = given ? given : "";
    const bool adds_option = !source_.empty() && !text::has_word(options, keep_names) &&
                             can_keep_names(call.object<cl_program>());
    {
        const std::scoped_lock lock(mutex_);
        options_ = options;
        has_added_option_ = adds_option;
        kernels_.clear();
    }
    // In front, it cannot be taken for the value of a last option that lacks one.
    const auto changed = text::concat(keep_names, options.empty() ? "" : " ", options);
    if (adds_option) call.set(Role::options, changed.c_str());
    call.forward();
    call.set(Role::options, given);
}

void ProgramFacts::describe_build(Call& call) {
    std::unique_lock lock(mutex_);
    if (has_added_option_ && call.get(Role::query) == CL_PROGRAM_BUILD_OPTIONS)
        return call.answer(options_.c_str(), options_.size() + 1);
    lock.unlock();
    call.forward();
}

std::shared_ptr<const KernelFacts> ProgramFacts::facts_of(cl_kernel kernel) {
    KernelFacts facts{name_of(kernel)};
    std::unique_lock lock(mutex_);
    if (const auto known = kernels_.find(facts.name); known != kernels_.end()) return known->second;
    const auto options = options_;
    lock.unlock();

    const auto count = info<cl_uint>(below().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    if (auto uses = ProgramSource(source_, options).parameters_of(facts.name);
        uses && uses->size() == count) {
        facts.parameters = std::move(*uses);
    } else {
        for (cl_uint index = 0; index < count; ++index)
            facts.parameters.push_back(use_by_declaration(kernel, index));
    }
    auto shared = std::make_shared<const KernelFacts>(std::move(facts));
    lock.lock();
    return kernels_[shared->name] = shared;
}

}  // namespace anycl::layers::sanitize
