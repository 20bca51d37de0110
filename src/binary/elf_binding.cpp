// Checks each file's versions and symbols against the libraries that were loaded for it.
#include <algorithm>
#include <set>

#include "api/functions.hpp"
#include "binary/elf_resolver.hpp"
#include "os/paths.hpp"

namespace anycl::binary {
namespace {

using Import = ElfFile::Import;
using Modules = std::vector<std::size_t>;

bool is_python_symbol(const Import& import) {
    return import.name.starts_with("Py") || import.name.starts_with("_Py");
}

/// Returns whether nearly everything links this library. All its symbols have versions.
bool is_language_runtime(std::string_view name) {
    constexpr std::string_view runtimes[] = {"libc.",    "libm.",    "libdl.",    "libpthread.",
                                             "librt.",   "libutil.", "libgcc_s.", "libstdc++.",
                                             "ld-linux", "ld64.",    "ld.so"};
    return std::ranges::any_of(runtimes, [&](auto start) { return name.starts_with(start); });
}

class Binder {
public:
    Binder(ElfImage& image, const Process& process, ElfFileCache& file_cache)
        : image_(image), graph_(image.graph), process_(process), file_cache_(file_cache) {}

    void bind() {
        // What the host has loaded is global and comes first. It cannot see what is opened later.
        const auto global = breadth_first({0});
        auto local = global;
        local.push_back(graph_.root);
        local = breadth_first(local);
        for (std::size_t module = 0; module < graph_.modules.size(); ++module) {
            if (!image_.files[module]) continue;
            check_versions(module);
            check_symbols(module, graph_.modules[module].in_host ? global : local);
        }
        name_better_copies();
        graph_.left_to_host.assign(left_to_host_.begin(), left_to_host_.end());
    }

private:
    /// All that a library is asked for, which a replacement would have to provide.
    struct Demands {
        std::vector<std::string_view> versions;
        std::vector<const Import*> imports;
    };

    Modules breadth_first(const Modules& starts) const {
        Modules order;
        std::vector<bool> seen(graph_.modules.size());
        const auto visit = [&](std::size_t module) {
            if (!seen[module]) order.push_back(module);
            seen[module] = true;
        };
        std::ranges::for_each(starts, visit);
        for (std::size_t next = 0; next < order.size();) {
            for (const auto& need : graph_.modules[order[next++]].needs) visit(need.module);
        }
        return order;
    }

    std::optional<std::size_t> library_named(std::size_t user, std::string_view name) {
        const auto [entry, is_new] = named_.try_emplace({user, name});
        const auto& needs = graph_.modules[user].needs;
        const auto need = is_new ? std::ranges::find(needs, name, &Need::name) : needs.end();
        if (need != needs.end()) entry->second = need->module;
        return entry->second;
    }

    void check_versions(std::size_t user) {
        std::set<std::size_t> unversioned;
        for (const auto& need : image_.files[user]->version_needs) {
            const auto library = library_named(user, need.library);
            if (!library || !image_.files[*library]) continue;
            if (!need.weak) demands_[*library].versions.push_back(need.version);
            const ElfFile& file = *image_.files[*library];
            if (file.has_version(need.version)) continue;
            if (!file.versions.empty()) {
                graph_.problems.push_back(
                    {Problem::Kind::missing_version,
                     need.weak ? Problem::Effect::none : Problem::Effect::stops_load, user, library,
                     "", std::string(need.version)});
            } else if (unversioned.insert(*library).second) {
                graph_.problems.push_back(
                    {Problem::Kind::unversioned_library, Problem::Effect::none, user, library});
            }
        }
    }

    void check_symbols(std::size_t user, const Modules& scope) {
        const auto is_absent = [&](std::size_t module) { return !image_.files[module]; };
        const bool lacks_a_library = lacks_needed_library(user);
        for (const auto& import : image_.files[user]->imports) {
            if (import.weak) continue;
            const auto provider = std::ranges::find_if(scope, [&](std::size_t module) {
                return !is_absent(module) && image_.files[module]->satisfies(import);
            });
            if (provider != scope.end()) {
                demands_[*provider].imports.push_back(&import);
                continue;
            }
            // Reporting each symbol of a missing library would only bury the real problem.
            const auto named = library_named(user, import.library);
            if (named ? is_absent(*named) : lacks_a_library) continue;
            report(user, import, named ? named : likely_provider(import, scope));
        }
    }

    bool lacks_needed_library(std::size_t user) const {
        const auto reached = breadth_first({user});
        return std::ranges::any_of(graph_.problems, [&](const Problem& problem) {
            return problem.effect == Problem::Effect::stops_load && problem.library &&
                   !image_.files[*problem.library] &&
                   std::ranges::count(reached, *problem.library) > 0;
        });
    }

    /// Guesses which library should have had a symbol without a version, which does not name one.
    std::optional<std::size_t> likely_provider(const Import& import, const Modules& scope) {
        for (const auto module : scope) {
            for (const auto& copy : graph_.modules[module].shadowed) {
                if (copy.defect.empty() && read(copy).satisfies(import)) return module;
            }
        }
        return api::find_function(import.name) ? graph_.find("libOpenCL") : std::nullopt;
    }

    const ElfFile& read(const Copy& copy) {
        return file_cache_.get(copy.path, Detail::symbols).value;
    }

    void report(std::size_t user, const Import& import, std::optional<std::size_t> library) {
        if (!library && has_no_program()) {
            const auto has_it = [&](const ElfFile* file) { return file->satisfies(import); };
            if (std::ranges::any_of(image_.c_library, has_it)) return;
            if (expects_from_host(user, import)) {
                left_to_host_.emplace(import.name);
                return;
            }
        }
        if (library) demands_[*library].imports.push_back(&import);
        const bool waits = import.lazy && binds_lazily(user);
        graph_.problems.push_back(
            {Problem::Kind::missing_symbol,
             waits ? Problem::Effect::stops_call : Problem::Effect::stops_load, user, library,
             std::string(import.name), std::string(import.version)});
    }

    bool has_no_program() const { return !image_.files[0]->is_program && !graph_.has_host(); }

    bool expects_from_host(std::size_t user, const Import& import) {
        if (is_python_symbol(import)) return true;
        const auto [entry, is_new] = is_plugin_.try_emplace(user);
        if (is_new) {
            entry->second = !is_ordinary_library(graph_.modules[user]) &&
                            std::ranges::none_of(image_.files[user]->imports, is_python_symbol);
        }
        return entry->second;
    }

    /// A plugin leaves its host's symbols undefined on purpose, and no mark tells it from a library
    /// whose dependency has lost a function. Its name and its dependencies are the best evidence.
    bool is_ordinary_library(const Module& module) const {
        const auto name = os::file_name(module.name);
        return name.starts_with("lib") && std::ranges::any_of(module.needs, [&](const Need& need) {
                   const auto found_by = graph_.modules[need.module].file.found_by;
                   const bool is_private =
                       found_by != FoundBy::cache && found_by != FoundBy::system_folder;
                   return !is_language_runtime(need.name) && (is_private || !name.ends_with(".so"));
               });
    }

    bool binds_lazily(std::size_t module) const {
        if (image_.files[module]->binds_now) return false;
        if (!process_.environment.get("LD_BIND_NOW").empty()) return false;
        const bool is_opened =
            graph_.has_host() ? !graph_.modules[module].in_host : has_no_program();
        return !is_opened || process_.opens_lazily;
    }

    std::string copy_that_meets(std::size_t library, const Demands& demands) {
        for (const auto& copy : graph_.modules[library].shadowed) {
            if (!copy.defect.empty()) continue;
            const ElfFile& file = read(copy);
            if (std::ranges::all_of(demands.versions,
                                    [&](auto v) { return file.has_version(v); }) &&
                std::ranges::all_of(demands.imports, [&](auto* i) { return file.satisfies(*i); })) {
                return copy.path;
            }
        }
        return {};
    }

    void name_better_copies() {
        std::map<std::size_t, std::string> better;
        for (auto& problem : graph_.problems) {
            if (!problem.library || !image_.files[*problem.library]) continue;
            const auto [entry, is_new] = better.try_emplace(*problem.library);
            if (is_new) entry->second = copy_that_meets(entry->first, demands_[entry->first]);
            problem.would_do = entry->second;
        }
    }

    const ElfImage& image_;
    Graph& graph_;
    const Process& process_;
    ElfFileCache& file_cache_;
    std::map<std::size_t, Demands> demands_;
    std::map<std::pair<std::size_t, std::string_view>, std::optional<std::size_t>> named_;
    std::map<std::size_t, bool> is_plugin_;
    std::set<std::string> left_to_host_;
};

}  // namespace

void bind_elf_symbols(ElfImage& image, const Process& process, ElfFileCache& file_cache) {
    Binder(image, process, file_cache).bind();
}

}  // namespace anycl::binary
