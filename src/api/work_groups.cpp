#include "api/work_groups.hpp"

#include <algorithm>

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::api {
namespace {

std::string describe_sizes(std::span<const std::size_t> sizes) {
    std::vector<std::string> parts;
    for (const std::size_t size : sizes) parts.push_back(std::to_string(size));
    return parts.empty() ? "none" : text::join(parts, " x ");
}

}  // namespace

std::string broken_work_group_rule(cl_int error, std::span<const std::size_t> global,
                                   std::span<const std::size_t> local,
                                   const WorkGroupLimits& limits) {
    if (error != CL_INVALID_WORK_GROUP_SIZE && error != CL_INVALID_WORK_ITEM_SIZE &&
        error != CL_OUT_OF_RESOURCES)
        return {};
    const auto on_device = text::concat(" on '", text::printable(limits.device), '\'');
    if (error == CL_OUT_OF_RESOURCES && limits.local_memory_used > limits.local_memory) {
        return text::concat(limits.local_memory_used, " bytes of local memory exceed the limit of ",
                            limits.local_memory, on_device);
    }
    std::array<std::size_t, 3> padded{1, 1, 1};
    std::ranges::copy(local, padded.begin());
    if (limits.required_size[0] != 0 && limits.required_size != padded) {
        return text::concat("its source requires the work-group size ",
                            describe_sizes(limits.required_size), ", but got ",
                            describe_sizes(local));
    }
    const auto size = "the work-group size " + describe_sizes(local);
    // Doubles cannot overflow here.
    double work_items = 1;
    for (const std::size_t length : padded) work_items *= static_cast<double>(length);
    if (work_items > static_cast<double>(limits.work_items))
        return text::concat(size, " exceeds the limit of ", limits.work_items, " work-items",
                            on_device);
    for (std::size_t i = 0; i < local.size(); ++i) {
        if (i < limits.sizes.size() && local[i] > limits.sizes[i])
            return text::concat(size, " exceeds the limit of ", limits.sizes[i], " in dimension ",
                                i);
        if (local[i] == 0 || global[i] % local[i] != 0)
            return text::concat(size, " does not divide the global size ", describe_sizes(global));
    }
    return {};
}

}  // namespace anycl::api
