#include "layers/trace/fingerprints.hpp"

#include "layers/queries.hpp"
#include "text/strings.hpp"

namespace anycl::layers::trace {

void Fingerprints::note(const Call& call) {
    if (call.signature().result.kind != ObjectKind::program) return;
    const auto program = from_word<cl_program>(call.result);
    const auto source = call.slot == ANYCL_SLOT(clCreateProgramWithSource) ? source_in(call) : "";
    // An included file may have changed between two builds.
    auto checksum =
        source.empty() || text::contains(source, "#include") ? "" : text::checksum(source);
    const std::scoped_lock lock(mutex_);
    sources_[program] = std::move(checksum);
}

message::Built Fingerprints::describe_build(const Call& call, const message::Called& called) {
    if (call.slot == ANYCL_SLOT(clLinkProgram)) return {called};
    // clCompileProgram starts with the same four parameters.
    const auto [program, count, listed, options, notify, user_data] =
        call.as(&api::Table::clBuildProgram);
    const bool may_have_kernels = call.slot == ANYCL_SLOT(clBuildProgram) && !notify;
    std::string inputs;
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = sources_.find(program); found != sources_.end())
            inputs = found->second;
    }
    if (inputs.empty()) return {called};

    const auto devices =
        listed ? std::vector(listed, listed + count)
               : info_list<cl_device_id>(below().clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    for (const cl_device_id device : devices) inputs += text::concat(' ', to_word(device));
    if (options) inputs += text::concat(' ', options);
    // With a callback, the build may still be under way.
    auto kernels = may_have_kernels
                       ? info_text(below().clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES)
                       : "";
    return {called, text::checksum(inputs), std::move(kernels)};
}

}  // namespace anycl::layers::trace
