#include "layers/sanitize/source/program_source.hpp"

#include <utility>

#include "layers/sanitize/source/walk.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize {

ProgramSource::ProgramSource(std::string source, std::string_view build_options)
    : source_(std::move(source)), build_options_(build_options) {}

std::optional<std::vector<ParameterUse>> ProgramSource::parameters_of(
    std::string_view kernel) const {
    constexpr std::size_t max_bytes = 4 << 20;
    // In C++ for OpenCL, a reference can hide a store in any call.
    if (source_.size() + build_options_.size() > max_bytes ||
        text::contains_ignoring_case(build_options_, "-cl-std=clc++"))
        return std::nullopt;
    const opencl_c::Tokens tokens(source_, build_options_);
    const opencl_c::Outline outline(tokens);
    const auto function = outline.function(kernel);
    if (!function || function->parameters.size() > opencl_c::max_parameters) return std::nullopt;
    return opencl_c::Walk(tokens, outline).through(*function);
}

}  // namespace anycl::layers::sanitize
