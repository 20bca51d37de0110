#include "runtime/kernel_metadata.hpp"

#include <algorithm>
#include <array>

#include "runtime/call.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

constexpr std::array<cl_uint, 5> parameter_queries{
    CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
    CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_KERNEL_ARG_TYPE_QUALIFIER};

/// Returns the result of the query as text, or an empty string if the driver gives none.
template <cl_uint Query>
std::string query_as_text(const Kernel& kernel, cl_uint index) {
    return if_known([&] { return text::concat(kernel.argument_info<Query>(index)); }).value_or("");
}

template <std::size_t... Position>
void add_parameter(discovery::Record& fields, const Kernel& kernel, cl_uint index,
                   std::index_sequence<Position...>) {
    (fields.push_back(query_as_text<parameter_queries[Position]>(kernel, index)), ...);
}

}  // namespace

KernelMetadata::KernelMetadata(const Program& program) {
    for (const Kernel& kernel : program.kernels()) {
        discovery::Record& fields = kernels_[kernel.name()];
        fields.push_back(
            if_known([&] { return kernel.info<CL_KERNEL_ATTRIBUTES>(); }).value_or(""));
        for (cl_uint index = 0; index < kernel.argument_count(); ++index)
            add_parameter(fields, kernel, index,
                          std::make_index_sequence<parameter_queries.size()>{});
    }
}

KernelMetadata KernelMetadata::decode(std::string_view text) {
    KernelMetadata metadata;
    for (const discovery::Record& record : discovery::decode(text)) {
        if (!record.empty()) metadata.kernels_[record[0]].assign(record.begin() + 1, record.end());
    }
    return metadata;
}

std::string KernelMetadata::encode() const {
    std::string text;
    for (auto [name, fields] : kernels_) {
        fields.insert(fields.begin(), name);
        text += discovery::encode(fields);
    }
    return text;
}

bool KernelMetadata::fit(const Program& program) const {
    const auto is_described = [&](const Kernel& kernel) {
        const auto found = kernels_.find(kernel.name());
        return found != kernels_.end() &&
               found->second.size() == 1 + kernel.argument_count() * parameter_queries.size();
    };
    const auto kernels = if_known([&] { return program.kernels(); });
    return kernels && kernels->size() == kernels_.size() &&
           std::ranges::all_of(*kernels, is_described);
}

std::optional<detail::Value> KernelMetadata::answer(const std::string& kernel, cl_uint query,
                                                    cl_uint index) const {
    std::size_t position = 0;
    if (query != CL_KERNEL_ATTRIBUTES) {
        const auto rank = static_cast<std::size_t>(std::ranges::find(parameter_queries, query) -
                                                   parameter_queries.begin());
        if (rank == parameter_queries.size()) return std::nullopt;
        position = 1 + index * parameter_queries.size() + rank;
    }
    const auto found = kernels_.find(kernel);
    if (found == kernels_.end() || position >= found->second.size()) return std::nullopt;
    const std::string& field = found->second[position];
    if (field.empty()) return std::nullopt;
    if (position == 0 || query == CL_KERNEL_ARG_NAME || query == CL_KERNEL_ARG_TYPE_NAME)
        return field;
    return text::parse<std::uint64_t>(field);
}

}  // namespace anycl::runtime
