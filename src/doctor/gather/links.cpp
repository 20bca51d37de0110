#include "doctor/gather/links.hpp"

#include <algorithm>

#include "discovery/installation.hpp"
#include "discovery/known_drivers.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Kind = LinkProblem::Kind;

constexpr std::size_t most_problems = 200;

/// Graphics sharing, video, profiling and tuning: drivers look for these and shrug.
constexpr std::string_view optional_libraries =
    "libGL libEGL libGLX libGLES libX libxcb libwayland libva libvulkan libnuma libmemkind libze_ "
    "libittnotify libigdmd libigdml libmd libmetrics libtbbmalloc libtbbbind libtcm libirml "
    "libiomp "
    "libhsa-amd-aqlprofile libroctracer librocprofiler libdxcore libnvidia-ml libcudadebugger "
    "libnvidia-egl libnvidia-gl libnvcuvid libnvidia-vksc libcuda-injection libudev hwloc_ libnss_";

/// Vendors often install a dependency beside the driver, or one folder over.
std::string copy_near(const std::string& library, const std::string& name) {
    const auto folder = os::parent(os::real_path(library));
    for (const char* place : {"", "../", "../lib/", "../../lib/"}) {
        const auto path = os::join(folder, place + name);
        if (os::is_bare_name(name) && os::is_file(path))
            return os::join(os::real_path(os::parent(path)), name);
    }
    return {};
}

LinkProblem convert(const binary::Graph& graph, const binary::Problem& problem) {
    LinkProblem result{
        .symbol = problem.symbol, .version = problem.version, .would_do = problem.would_do};
    for (const auto index : graph.chain_to(problem.needed_by)) {
        result.chain.push_back(os::file_name(graph.modules[index].name));
    }
    if (problem.library) {
        const auto& library = graph.modules[*problem.library];
        if (*problem.library != problem.needed_by) result.chain.push_back(library.name);
        result.path = library.file.path;
        result.note = library.file.defect.empty() ? library.file.how() : library.file.defect;
        // A copy for another processor is passed over, and explains why none was found.
        const auto foreign = std::ranges::find_if(
            library.shadowed, [](const auto& copy) { return !copy.defect.empty(); });
        if (result.path.empty() && foreign != library.shadowed.end()) {
            return {Kind::foreign_library, result.chain, foreign->path, foreign->defect};
        }
    }
    switch (problem.kind) {
        case binary::Problem::Kind::unusable_library: result.kind = Kind::damaged_library; break;
        case binary::Problem::Kind::missing_version: result.kind = Kind::missing_version; break;
        case binary::Problem::Kind::missing_symbol: result.kind = Kind::missing_symbol; break;
        default: result.kind = Kind::missing_library;
    }
    if (result.kind == Kind::missing_library && result.would_do.empty()) {
        result.would_do = copy_near(graph.modules[graph.root].file.path, result.chain.back());
    }
    return result;
}

}  // namespace

std::vector<LinkProblem> link_problems(const binary::Graph& graph) {
    std::vector<LinkProblem> problems;
    for (const auto& problem : graph.problems) {
        if (problem.effect == binary::Problem::Effect::none ||
            graph.modules[problem.needed_by].in_host)
            continue;
        if (problems.size() < most_problems) problems.push_back(convert(graph, problem));
    }
    std::ranges::stable_sort(problems, {}, &LinkProblem::kind);
    return problems;
}

std::vector<LinkProblem> run_time_problems(const std::string& driver,
                                           const std::vector<os::FailedOpen>& failed,
                                           const Strings& loaded) {
    const auto optional = text::split(optional_libraries, " ");
    std::vector<LinkProblem> problems;
    for (const auto& [requester, chain] : failed) {
        const auto wanted = discovery::library_stem(chain.front());
        const auto is_optional = [&wanted](const std::string& prefix) {
            return wanted.starts_with(prefix);
        };
        // Drivers try several names or versions until one loads.
        const bool found_otherwise =
            std::ranges::count(loaded, wanted, discovery::library_stem) > 0;
        if (os::file_name(requester) == discovery::helper_file || found_otherwise ||
            std::ranges::any_of(optional, is_optional)) {
            continue;
        }
        LinkProblem problem{.chain = {os::file_name(driver)},
                            .would_do = copy_near(driver, chain.back()),
                            .at_run_time = true};
        if (!os::is_same_file(requester, driver)) problem.chain.push_back(os::file_name(requester));
        problem.chain.insert(problem.chain.end(), chain.begin(), chain.end());
        if (problems.size() < most_problems) problems.push_back(std::move(problem));
    }
    return problems;
}

}  // namespace anycl::doctor
