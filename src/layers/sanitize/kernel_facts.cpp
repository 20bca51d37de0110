#include "layers/sanitize/kernel_facts.hpp"

#include "api/build_options.hpp"
#include "layers/queries.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {
namespace {

/// A driver need give names only after a build with this option. The program's own build is left
/// as it is, since with that option NVIDIA's compiler fails on a kernel without parameters.
std::map<std::string, std::vector<std::string>> build_for_names(cl_context context,
                                                                const std::string& source,
                                                                const std::string& options) {
    const auto& cl = below();
    const char* text = source.c_str();
    const cl_program copy = cl.clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
    if (!copy) return {};
    const auto all_options = api::single_spaced("-cl-kernel-arg-info " + options);
    cl_uint count = 0;
    if (cl.clBuildProgram(copy, 0, nullptr, all_options.c_str(), nullptr, nullptr) == CL_SUCCESS)
        cl.clCreateKernelsInProgram(copy, 0, nullptr, &count);
    std::vector<cl_kernel> kernels(count);
    if (count > 0 &&
        cl.clCreateKernelsInProgram(copy, count, kernels.data(), nullptr) != CL_SUCCESS)
        kernels.clear();

    std::map<std::string, std::vector<std::string>> names;
    for (const cl_kernel kernel : kernels) {
        auto& list = names[name_of(kernel)];
        for (cl_uint index = 0;
             index < info<cl_uint>(cl.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS); ++index)
            list.push_back(info_text(cl.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME));
        cl.clReleaseKernel(kernel);
    }
    cl.clReleaseProgram(copy);
    return names;
}

/// A const pointer may be cast, so the driver's qualifiers prove less than the source does.
ParameterUse use_by_declaration(cl_kernel kernel, cl_uint index) {
    const auto ask = below().clGetKernelArgInfo;
    ParameterUse use{info_text(ask, kernel, index, CL_KERNEL_ARG_NAME)};
    const auto space = info<cl_uint>(ask, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) use.writes = Certainty::never;
    if (space != 0)
        use.takes_memory =
            space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Certainty::never : Certainty::surely;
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

std::shared_ptr<ProgramFacts> ProgramFacts::linked(
    const std::vector<std::shared_ptr<ProgramFacts>>& parts) {
    std::string source;
    std::string options;
    for (const auto& part : parts) {
        const std::scoped_lock lock(part->mutex_);
        source += part->source_.empty() ? "" : part->source_ + '\n';
        options += part->options_ + ' ';
    }
    auto facts = std::make_shared<ProgramFacts>(std::move(source));
    facts->note_build(options.c_str());
    return facts;
}

void ProgramFacts::note_build(const char* options) {
    const std::scoped_lock lock(mutex_);
    options_ = options ? options : "";
    names_.reset();
    kernels_.clear();
}

std::vector<std::string> ProgramFacts::names_from_copy(cl_kernel kernel, const std::string& name) {
    std::unique_lock lock(mutex_);
    if (!names_) {
        const auto options = options_;
        lock.unlock();
        auto names = build_for_names(
            info<cl_context>(below().clGetKernelInfo, kernel, CL_KERNEL_CONTEXT), source_, options);
        lock.lock();
        names_ = std::move(names);
    }
    return (*names_)[name];
}

std::shared_ptr<const KernelFacts> ProgramFacts::facts_of(cl_kernel kernel) {
    KernelFacts facts{.name = name_of(kernel),
                      .may_test_group = text::contains(source_, "get_group_id")};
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
    if (count > 0 && facts.parameters[0].name.empty() && !source_.empty()) {
        const auto names = names_from_copy(kernel, facts.name);
        for (cl_uint index = 0; index < count && names.size() == count; ++index)
            facts.parameters[index].name = names[index];
    }
    auto shared = std::make_shared<const KernelFacts>(std::move(facts));
    lock.lock();
    return kernels_[shared->name] = shared;
}

}  // namespace anycl::layers::sanitize
