// Checks each file's symbols against the libraries that were loaded for it.
#include <algorithm>
#include <set>

#include "api/functions.hpp"
#include "binary/macho_resolver.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

bool is_opencl_function(std::string_view symbol) {
    return api::find_function(without_underscore(symbol)) != nullptr;
}

/// Apple's framework stops at OpenCL 1.2.
bool is_too_new_for_apple(std::string_view symbol) {
    const auto* function = api::find_function(without_underscore(symbol));
    return function && function->is_core() && function->since > api::Version{1, 2};
}

bool is_apples_opencl(const Module& module) {
    return module.file.found_by == FoundBy::shared_cache && module.name.ends_with("/OpenCL");
}

/// Returns whether a library that was not read may define a symbol. The system's libraries have
/// nothing of Python, and only frameworks bring OpenCL with them.
bool may_define(const Module& unread, std::string_view symbol) {
    if (unread.file.found_by != FoundBy::shared_cache) return true;
    if (is_too_new_for_apple(symbol)) return false;
    if (symbol.starts_with("_Py") || symbol.starts_with("__Py")) {
        return text::contains_ignoring_case(unread.name, "python");
    }
    return !unread.name.starts_with("/usr/lib/") || !is_opencl_function(symbol);
}

class MachoBinder {
public:
    MachoBinder(MachoImage& image, const Process& process, MachoFileCache& file_cache)
        : image_(image), graph_(image.graph), process_(process), file_cache_(file_cache) {}

    void bind() {
        for (std::size_t user = 0; user < graph_.modules.size(); ++user) {
            if (!image_.files[user]) continue;
            for (const auto& [import, binding] : image_.files[user]->imports) {
                if (binding != MachoFile::Binding::weak) check({user, import, binding});
            }
        }
        name_better_copies();
        graph_.left_to_host.assign(left_to_host_.begin(), left_to_host_.end());
        graph_.unchecked_symbols.assign(unchecked_.begin(), unchecked_.end());
    }

private:
    struct Reference {
        std::size_t user;
        const MachoFile::Import& import;
        MachoFile::Binding binding;
    };

    void check(const Reference& reference) {
        const auto& [name, ordinal] = reference.import;
        if (ordinal > 0) {
            check_in(image_.libraries[reference.user][ordinal - 1], reference);
        } else if (ordinal == MachoFile::in_itself) {
            check_in(reference.user, reference);
        } else if (ordinal != MachoFile::in_program) {
            check_everywhere(reference);
        } else if (has_host_or_program()) {
            check_in(0, reference);
        } else {
            left_to_host_.insert(name);
        }
    }

    /// A two-level name is looked for in its own library alone, whatever the others define.
    void check_in(std::size_t library, const Reference& reference) {
        if (image_.files[library] || is_apples_opencl(graph_.modules[library])) {
            demands_[library].push_back(&reference.import.name);
            if (lacks(library, reference.import.name)) report(reference, library);
        } else if (is_gone(library) && reference.import.ordinal > 0 &&
                   image_.files[reference.user]->libraries[reference.import.ordinal - 1].kind ==
                       Need::Kind::weak) {
            // A weak library may be absent only if all the symbols from it are weak too.
            report(reference, library);
        }
    }

    bool is_gone(std::size_t module) const {
        const auto& file = graph_.modules[module].file;
        return file.found_by == FoundBy::missing || !file.defect.empty();
    }

    /// Follows re-exports. If one leads to a library that was not read, the symbol may be there.
    bool lacks(std::size_t library, std::string_view symbol) {
        std::vector<std::pair<std::size_t, std::string_view>> pending{{library, symbol}};
        std::set<std::pair<std::size_t, std::string_view>> seen;
        while (!pending.empty()) {
            const auto [module, name] = pending.back();
            pending.pop_back();
            const MachoFile* file = image_.files[module];
            if (!file) {
                if (is_apples_opencl(graph_.modules[module]) && is_too_new_for_apple(name))
                    continue;
                return false;
            }
            // A step costs several lookups, as it is remembered.
            spend(8 + file->libraries.size() / 16, name);
            if (!seen.emplace(module, name).second) continue;
            const auto& libraries = image_.libraries[module];
            if (const auto found = file->exports.find(std::string(name));
                found != file->exports.end()) {
                const auto& [new_name, ordinal] = found->second;
                if (ordinal == MachoFile::in_itself) return false;
                pending.emplace_back(libraries[ordinal - 1],
                                     new_name.empty() ? name : std::string_view(new_name));
                continue;
            }
            for (std::size_t i = 0; i < libraries.size(); ++i) {
                if (file->libraries[i].kind == Need::Kind::reexported) {
                    pending.emplace_back(libraries[i], name);
                }
            }
        }
        return true;
    }

    void check_everywhere(const Reference& reference) {
        const auto& name = reference.import.name;
        bool may_be_unread = false;
        for (std::size_t i = 0; i < graph_.modules.size(); ++i) {
            // The host was bound before it opened anything.
            if (graph_.modules[reference.user].in_host && !graph_.modules[i].in_host) break;
            spend(1, name);
            if (!image_.files[i]) {
                may_be_unread = may_be_unread || may_define(graph_.modules[i], name);
            } else if (image_.files[i]->exports.contains(name)) {
                demands_[i].push_back(&name);
                return;
            }
        }
        const auto defines_it = [&](const std::string& path) { return defines(path, name); };
        if (std::ranges::any_of(process_.loaded, defines_it)) return;

        if (const auto library = likely_provider(name)) {
            demands_[*library].push_back(&name);
            report(reference, library);
        } else if (may_be_unread && reference.import.ordinal == MachoFile::in_weak_definitions) {
            // These are C++'s operator new and the like, which libc++ defines.
        } else if (!has_host_or_program()) {
            left_to_host_.insert(name);
        } else if (may_be_unread) {
            unchecked_.insert(name);
        } else {
            report(reference, std::nullopt);
        }
    }

    /// Guesses which library should have had a symbol that names none.
    std::optional<std::size_t> likely_provider(const std::string& symbol) {
        for (std::size_t module = 0; module < graph_.modules.size(); ++module) {
            if (!image_.files[module]) continue;
            for (const auto& copy : graph_.modules[module].shadowed) {
                if (copy.defect.empty() && defines(copy.path, symbol)) return module;
            }
        }
        const auto loader = is_opencl_function(symbol) ? graph_.find("libOpenCL") : std::nullopt;
        return loader && image_.files[*loader] && lacks(*loader, symbol) ? loader : std::nullopt;
    }

    bool defines(const std::string& path, const std::string& symbol) {
        spend(8, symbol);
        return file_cache_.get(path, Detail::symbols, graph_.machine)
            .value.exports.contains(symbol);
    }

    bool has_host_or_program() const { return graph_.has_program || graph_.has_host(); }

    void report(const Reference& reference, std::optional<std::size_t> library) {
        const auto& [user, import, binding] = reference;
        const bool is_opened =
            graph_.has_host() ? !graph_.modules[user].in_host : !graph_.has_program;
        const bool is_lazy_library =
            import.ordinal > 0 &&
            image_.files[user]->libraries[import.ordinal - 1].kind == Need::Kind::lazy;
        const bool waits =
            user >= image_.first_lazy || is_lazy_library ||
            (binding == MachoFile::Binding::at_call && (!is_opened || process_.opens_lazily));
        graph_.problems.push_back(
            {Problem::Kind::missing_symbol,
             waits ? Problem::Effect::stops_call : Problem::Effect::stops_load, user, library,
             import.name});
    }

    std::string copy_that_meets(std::size_t library) {
        const auto& module = graph_.modules[library];
        for (const auto& copy : module.shadowed) {
            // The system's copy cannot be read, but it is the one that the user was linked with.
            const auto is_too_new = [](const std::string* symbol) {
                return is_too_new_for_apple(*symbol);
            };
            if (copy.found_by == FoundBy::shared_cache && copy.path == module.name &&
                std::ranges::none_of(demands_[library], is_too_new))
                return copy.path;
            const auto has = [&](const std::string* symbol) { return defines(copy.path, *symbol); };
            if (copy.defect.empty() && std::ranges::all_of(demands_[library], has))
                return copy.path;
        }
        return {};
    }

    void name_better_copies() {
        std::map<std::size_t, std::string> better;
        for (auto& problem : graph_.problems) {
            if (problem.kind != Problem::Kind::missing_symbol || !problem.library) continue;
            const auto [entry, is_new] = better.try_emplace(*problem.library);
            if (is_new) entry->second = copy_that_meets(entry->first);
            problem.would_do = entry->second;
        }
    }

    /// Re-exports and flat names multiply the lookups, which the limits on each file do not bound.
    void spend(std::size_t lookups, std::string_view symbol) {
        lookups_ += lookups * (1 + symbol.size() / 256);
        check_limit(lookups_, 20'000'000, "lookups of symbols");
    }

    const MachoImage& image_;
    Graph& graph_;
    const Process& process_;
    MachoFileCache& file_cache_;
    /// For each library, all that it is asked for, which a replacement would have to provide.
    std::map<std::size_t, std::vector<const std::string*>> demands_;
    std::set<std::string> left_to_host_;
    std::set<std::string> unchecked_;
    std::uint64_t lookups_ = 0;
};

}  // namespace

void bind_macho_symbols(MachoImage& image, const Process& process, MachoFileCache& file_cache) {
    MachoBinder(image, process, file_cache).bind();
}

}  // namespace anycl::binary
