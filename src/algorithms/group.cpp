#include "algorithms/group.hpp"

#include <algorithm>

#include "array/host.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view group_source =
#include "group.cl.inc"
    ;
constexpr std::string_view group_trial_source =
#include "group_trial.cl.inc"
    ;

Source in_version(Source source, const Device& device, GroupVersion version, std::int64_t group) {
    const bool has_sub_groups = version == GroupVersion::sub_groups;
    source.text = text::concat("#define ANYCL_GROUP ", group, "\n#define ANYCL_PTX ",
                               version == GroupVersion::ptx, "\n#define ANYCL_SUB_GROUPS ",
                               has_sub_groups, '\n', group_source, source.text);
    if (has_sub_groups && !text::contains(source.options, "-cl-std="))
        source.options += device.has_version(3, 0) ? " -cl-std=CL3.0" : " -cl-std=CL2.0";
    return source;
}

GroupVersion best_group_version(Site& site) {
    if (site.traits.is_nvidia && passes_trial(site, GroupVersion::ptx)) return GroupVersion::ptx;
    const bool has_sub_groups = site.device.has_extension("cl_khr_subgroup_ballot") &&
                                site.device.has_extension("cl_khr_subgroup_shuffle");
    return has_sub_groups && passes_trial(site, GroupVersion::sub_groups)
               ? GroupVersion::sub_groups
               : GroupVersion::local_memory;
}

}  // namespace

bool passes_trial(Site& site, GroupVersion version) {
    const std::int64_t group = std::min<std::int64_t>(site.traits.largest_group, 128);
    std::vector<cl_uint> is_right(static_cast<std::size_t>(group));
    try {
        const auto built =
            site.program({name_of("group trial"), static_cast<std::uint64_t>(version)}, [&] {
                return in_version({std::string(group_trial_source), {"anycl_group_trial"}},
                                  site.device, version, group);
            });
        host.run_slow([&] {
            const Queue queue(site.commons->context, site.device);
            const Buffer verdicts(site.commons->context, is_right.size() * sizeof(cl_uint));
            built->kernels[0](queue, Range(group).local(group), verdicts);
            queue.read(verdicts, is_right);
        });
    } catch (const Error&) {
        return false;
    }
    return std::ranges::count(is_right, 1U) == group;
}

GroupVersion group_version(Site& site) {
    if (site.group_version < 0) site.group_version = static_cast<int>(best_group_version(site));
    return static_cast<GroupVersion>(site.group_version.load());
}

Source with_group_operations(Source source, Site& site, std::int64_t group) {
    const GroupVersion version = group < 32 ? GroupVersion::local_memory : group_version(site);
    return in_version(std::move(source), site.device, version, group);
}

}  // namespace anycl::engine
