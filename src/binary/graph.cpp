#include <algorithm>
#include <array>

#include "binary/binary.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

struct FoundByWords {
    FoundBy found_by;
    std::string_view name;
    std::string_view words;
};

constexpr FoundByWords found_by_words[] = {
    {FoundBy::missing, "missing", "not found"},
    {FoundBy::given, "given", "given"},
    {FoundBy::loaded, "loaded", "already loaded"},
    {FoundBy::assumed, "assumed", "assumed present"},
    {FoundBy::system_folder, "system-folder", "system folder"},
    {FoundBy::unsearched, "unsearched", "not searched"},
    {FoundBy::interpreter, "interpreter", "interpreter"},
    {FoundBy::own_path, "own-path", "named by path"},
    {FoundBy::rpath, "rpath", "RPATH"},
    {FoundBy::library_path, "ld-library-path", "LD_LIBRARY_PATH"},
    {FoundBy::runpath, "runpath", "RUNPATH"},
    {FoundBy::cache, "ld-so-cache", "ld.so.cache"},
    {FoundBy::redirection, "redirection", ".local redirection"},
    {FoundBy::side_by_side, "side-by-side", "side-by-side assembly"},
    {FoundBy::known_dll, "known-dll", "KnownDLLs"},
    {FoundBy::program_folder, "program-folder", "program's folder"},
    {FoundBy::library_folder, "library-folder", "DLL's folder"},
    {FoundBy::dll_folder, "dll-folder", "added DLL folder"},
    {FoundBy::windows_folder, "windows-folder", "Windows folder"},
    {FoundBy::working_folder, "working-folder", "working folder"},
    {FoundBy::path, "path", "PATH"},
    {FoundBy::shared_cache, "shared-cache", "shared cache"},
    {FoundBy::not_checked, "not-checked", "not checked"},
    {FoundBy::left_to_host, "left-to-host", "left to the host"},
    {FoundBy::run_path, "lc-rpath", "LC_RPATH"},
    {FoundBy::loader_path, "loader-path", "@loader_path"},
    {FoundBy::executable_path, "executable-path", "@executable_path"},
    {FoundBy::dyld_library_path, "dyld-library-path", "DYLD_LIBRARY_PATH"},
    {FoundBy::dyld_framework_path, "dyld-framework-path", "DYLD_FRAMEWORK_PATH"},
    {FoundBy::fallback_path, "fallback-path", "fallback path"},
};

constexpr std::array<std::string_view, 6> mode_names{"standard",      "unsafe",       "altered",
                                                     "dll-directory", "search-flags", "packaged"};

const FoundByWords& words_for(FoundBy found_by) {
    return *std::ranges::find(found_by_words, found_by, &FoundByWords::found_by);
}

/// Returns a shortest path between two modules, which is empty if `to` cannot be reached.
std::vector<std::size_t> shortest_path(const Graph& graph, std::size_t from, std::size_t to) {
    std::vector<std::optional<std::size_t>> previous(graph.modules.size());
    std::vector<std::size_t> queue{from};
    previous[from] = from;
    for (std::size_t i = 0; i < queue.size() && !previous[to]; ++i) {
        for (const auto& need : graph.modules[queue[i]].needs) {
            if (previous[need.module]) continue;
            previous[need.module] = queue[i];
            queue.push_back(need.module);
        }
    }
    if (!previous[to]) return {};
    std::vector<std::size_t> way{to};
    while (way.back() != from) way.push_back(*previous[way.back()]);
    std::ranges::reverse(way);
    return way;
}

}  // namespace

std::string_view name_of(Format format) {
    constexpr std::array names{"elf", "pe", "macho"};
    return names.at(static_cast<std::size_t>(format));
}

std::string_view name_of(FoundBy found_by) { return words_for(found_by).name; }

std::string_view name_of(LoadMode mode) { return mode_names.at(static_cast<std::size_t>(mode)); }

std::vector<std::string> load_mode_names() { return {mode_names.begin(), mode_names.end()}; }

std::optional<LoadMode> parse_load_mode(std::string_view name) {
    const auto found = std::ranges::find(mode_names, name);
    if (found == mode_names.end()) return std::nullopt;
    return static_cast<LoadMode>(found - mode_names.begin());
}

std::string Copy::how() const {
    return text::concat(words_for(found_by).words,
                        named_by.empty() ? "" : " of " + os::file_name(named_by));
}

bool Interface::defines(std::string_view name) const {
    return std::ranges::binary_search(exports, name, std::less<>{}, &Export::name);
}

bool Graph::loads() const {
    return std::ranges::count(problems, Problem::Effect::stops_load, &Problem::effect) == 0;
}

std::optional<std::size_t> Graph::find(std::string_view prefix) const {
    const auto wanted = text::lower(prefix);
    for (std::size_t i = 0; i < modules.size(); ++i) {
        if (text::lower(os::file_name(modules[i].name)).starts_with(wanted)) return i;
    }
    return std::nullopt;
}

const Module& Graph::first_searched_for(std::size_t library) const {
    // A delayed import is a plain LoadLibrary, and the mode lasted for one call only.
    const auto way = chain_to(library);
    bool is_delayed = false;
    for (std::size_t i = 1; i < way.size(); ++i) {
        const auto& needs = modules[way[i - 1]].needs;
        is_delayed |= std::ranges::find(needs, way[i], &Need::module)->kind == Need::Kind::delayed;
    }
    const bool starts_at_root = mode == LoadMode::altered || mode == LoadMode::search_flags;
    return modules[starts_at_root && !is_delayed && !modules[library].in_host ? root : 0];
}

std::vector<std::size_t> Graph::chain_to(std::size_t module) const {
    auto way = shortest_path(*this, root, module);
    return way.empty() ? shortest_path(*this, 0, module) : way;
}

}  // namespace anycl::binary
