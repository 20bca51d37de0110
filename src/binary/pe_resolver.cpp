#include "binary/pe_resolver.hpp"

#include <algorithm>
#include <set>

#include "binary/machines.hpp"
#include "binary/pe_search.hpp"
#include "binary/windows_dlls.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

using Effect = Problem::Effect;

/// Windows adds .dll to a name that has no extension.
std::string with_extension(const std::string& name) {
    return text::contains(name, ".") ? name : name + ".dll";
}

std::string key_of(const std::string& name) { return text::lower(with_extension(name)); }

/// Each edition of Windows has only some extension API sets, so an importer delays them, and asks
/// whether one is there before it calls.
bool is_optional(const PeFile::Dependency& dependency) {
    return dependency.delayed && key_of(dependency.name).starts_with("ext-ms-");
}

class PeLoader {
public:
    PeLoader(const std::string& path, const Process& process)
        : file_system_(process.root),
          process_(complete_pe_process(path, process, file_system_, file_cache_)) {}

    Graph resolve(const std::string& target, bool by_name) {
        const bool has_host = !process_.host.empty();
        const auto& program = has_host ? process_.host : target;
        graph_ = {.format = Format::pe,
                  .machine = file_cache_.get(program, Detail::headers).value.machine,
                  .mode = process_.mode,
                  .mode_reason = process_.mode_reason,
                  .is_live = process_.live.has_value()};
        search_.emplace(process_, file_system_, file_cache_, program, by_name ? program : target);

        mode_ = has_host ? mode_of_process() : *process_.mode;
        load_first(add({program, FoundBy::given}, os::file_name(program), 0));
        if (has_host && files_[0]) open_in_host(target, by_name);
        if (!files_[0]) graph_.modules[0].in_host = has_host;

        // A delayed import is a plain LoadLibrary at the first call.
        mode_ = mode_of_process();
        effect_ = Effect::stops_call;
        for (std::size_t module = 0; module < files_.size(); ++module) load_delayed(module);
        name_better_copies();
        return std::move(graph_);
    }

private:
    /// The other modes last for one call only.
    LoadMode mode_of_process() const {
        const auto mode = *process_.mode;
        return mode == LoadMode::altered || mode == LoadMode::search_flags ? LoadMode::standard
                                                                           : mode;
    }

    void load_first(std::size_t module) {
        if (!is_usable(module)) report_absence(module, 0);
        load_pending();
    }

    void open_in_host(const std::string& target, bool by_name) {
        for (auto& module : graph_.modules) module.in_host = true;
        mode_ = *process_.mode;
        const auto same = std::ranges::find_if(graph_.modules, [&](const Module& module) {
            return file_system_.is_same_file(module.file.path, target);
        });
        if (by_name) {
            graph_.root = obtain(0, with_extension(target));
        } else if (same != graph_.modules.end()) {
            graph_.root = same - graph_.modules.begin();
        } else {
            graph_.root = add({target, FoundBy::given}, os::file_name(target), 0);
        }
        load_first(graph_.root);
    }

    void load_pending() {
        for (; expanded_ < files_.size(); ++expanded_) link(expanded_, Need::Kind::direct);
    }

    /// Windows' own DLLs delay-load what some editions lack, and cope without it. The host's
    /// delayed imports do not concern the file that was asked about.
    void load_delayed(std::size_t module) {
        const bool is_bystander = graph_.modules[module].in_host ||
                                  search_->is_in_windows(graph_.modules[module].file.path);
        if (is_bystander && module != graph_.root) return;
        link(module, Need::Kind::delayed);
        load_pending();
    }

    void link(std::size_t user, Need::Kind kind) {
        if (!files_[user]) return;
        for (const auto& dependency : files_[user]->dependencies) {
            if (dependency.delayed != (kind == Need::Kind::delayed)) continue;
            if (is_optional(dependency)) continue;
            const auto library = require(user, dependency.name, kind);
            for (const auto& symbol : dependency.symbols) bind(user, library, symbol);
        }
    }

    std::size_t require(std::size_t user, const std::string& name, Need::Kind kind) {
        const auto [known, is_new] = required_.try_emplace({user, key_of(name)});
        if (!is_new) return known->second;
        check_limit(required_.size(), 50'000, "dependencies in one process");
        const auto library = known->second = obtain(user, name);
        graph_.modules[user].needs.push_back({name, library, kind});
        if (!is_usable(library)) report_absence(library, user);
        return library;
    }

    /// Follows forwarders. Their DLLs are loaded only for the symbols that somebody imports.
    void bind(std::size_t user, std::size_t library, std::string symbol) {
        std::set<const std::string*> way;
        while (files_[library]) {
            const auto found = files_[library]->exports.find(symbol);
            const bool is_defined = found != files_[library]->exports.end();
            const bool is_new = demands_[library].insert(symbol).second;
            if (is_defined && found->second.empty()) return;
            const auto dot = is_defined ? found->second.rfind('.') : std::string::npos;
            // A forwarder that leads back to itself defines nothing.
            if (dot == std::string::npos || !way.insert(&found->second).second) {
                report_symbol(user, library, symbol);
                return;
            }
            if (!is_new) return;
            symbol = found->second.substr(dot + 1);
            user = library;
            library =
                require(user, with_extension(found->second.substr(0, dot)), Need::Kind::forwarded);
        }
    }

    std::size_t obtain(std::size_t user, std::string name) {
        const auto importer = graph_.modules[user].file.path;
        const auto host = search_->api_set_host(key_of(name), importer);
        const bool is_trusted = (host && host->empty()) || comes_from_unknown_host(key_of(name));
        if (host && !host->empty()) name = *host;

        const auto key = key_of(name);
        auto copies = search_->candidates(
            key, {mode_, importer, files_[user]->dependent_load_flags, assemblies_for(user)});
        if (is_trusted) copies.insert(copies.begin(), {"", FoundBy::assumed});
        for (const auto& path : process_.loaded) {
            if (key_of(os::file_name(path)) == key)
                copies.insert(copies.begin(), {path, FoundBy::loaded});
        }
        for (auto& copy : copies) copy.defect = defect_of(copy);

        if (!by_name_.contains(key)) {
            const auto winner =
                std::ranges::find_if(copies, [&](auto& c) { return ends_search(c); });
            add(winner == copies.end() ? Copy{} : *winner, name, user);
        }
        const auto module = by_name_.at(key);
        for (auto& copy : copies) {
            if (!copy.path.empty())
                file_system_.add_shadowed(graph_.modules[module], std::move(copy));
        }
        return module;
    }

    /// A plugin imports from its host, and a Python extension from the interpreter's DLL.
    bool comes_from_unknown_host(const std::string& key) const {
        if (files_[0]->is_program) return false;
        const bool is_extension = text::lower(graph_.modules[0].name).ends_with(".pyd");
        return key.ends_with(".exe") || (is_extension && is_python_dll(key));
    }

    /// A file without a manifest is loaded under that of the file that needs it.
    std::vector<std::string> assemblies_for(std::size_t module) const {
        while (module != 0 && !files_[module]->has_manifest) module = parents_[module];
        return files_[module]->assemblies;
    }

    std::string defect_of(const Copy& copy) {
        if (copy.path.empty()) return {};
        const auto& file = file_cache_.get(copy.path, Detail::headers);
        return file ? machine_mismatch(file.value.machine, graph_.machine) : file.error;
    }

    /// Only a file for another processor is passed over. Otherwise the first match is final.
    bool ends_search(const Copy& copy) {
        return copy.found_by != FoundBy::unsearched &&
               (copy.defect.empty() || !file_cache_.get(copy.path, Detail::headers));
    }

    std::size_t add(Copy copy, const std::string& name, std::size_t parent) {
        const PeFile* file = nullptr;
        if (!copy.path.empty()) {
            const auto& read = file_cache_.get(copy.path, Detail::symbols);
            copy.defect = read ? defect_of(copy) : read.error;
            if (copy.defect.empty()) file = &read.value;
        }
        const auto module = add_module(graph_, {name, std::move(copy)});
        files_.push_back(file);
        parents_.push_back(parent);
        by_name_.emplace(key_of(name), module);
        return module;
    }

    bool is_usable(std::size_t module) const {
        return files_[module] || graph_.modules[module].file.found_by == FoundBy::assumed;
    }

    void report_absence(std::size_t library, std::size_t user) {
        const auto& module = graph_.modules[library];
        const bool may_be_installed = !file_system_.has_root() && !graph_.is_live &&
                                      module.file.found_by == FoundBy::missing &&
                                      is_visual_cpp_runtime(key_of(module.name));
        graph_.problems.push_back(
            problem_of_absent(graph_, library, user, may_be_installed ? Effect::none : effect_));
    }

    void report_symbol(std::size_t user, std::size_t library, const std::string& symbol) {
        if (!reported_.emplace(user, library, symbol).second) return;
        graph_.problems.push_back({Problem::Kind::missing_symbol, effect_, user, library, symbol});
    }

    void name_better_copies() {
        std::map<std::size_t, std::string> better;
        for (auto& problem : graph_.problems) {
            if (problem.kind != Problem::Kind::missing_symbol) continue;
            const auto [entry, is_new] = better.try_emplace(*problem.library);
            if (is_new) entry->second = copy_that_serves(entry->first);
            problem.would_do = entry->second;
        }
    }

    std::string copy_that_serves(std::size_t library) {
        for (const auto& copy : graph_.modules[library].shadowed) {
            if (!copy.defect.empty()) continue;
            const auto& exports = file_cache_.get(copy.path, Detail::symbols).value.exports;
            const auto is_there = [&](const auto& symbol) { return exports.contains(symbol); };
            if (std::ranges::all_of(demands_[library], is_there)) return copy.path;
        }
        return {};
    }

    FileSystem file_system_;
    PeFileCache file_cache_{file_system_};
    PeProcess process_;
    std::optional<PeSearch> search_;
    Graph graph_;
    /// The search order and the effect of a failure, for the loads under way.
    LoadMode mode_ = LoadMode::standard;
    Effect effect_ = Effect::stops_load;

    /// For each module, its parsed file, or null if it is missing, unusable or assumed.
    std::vector<const PeFile*> files_;
    std::vector<std::size_t> parents_;
    std::size_t expanded_ = 0;
    std::map<std::string, std::size_t> by_name_;
    std::map<std::pair<std::size_t, std::string>, std::size_t> required_;
    /// For each library, the symbols that are imported from it.
    std::map<std::size_t, std::set<std::string>> demands_;
    std::set<std::tuple<std::size_t, std::size_t, std::string>> reported_;
};

}  // namespace

Graph resolve_pe(const std::string& target, bool by_name, const Process& process) {
    return PeLoader(by_name ? "" : target, process).resolve(target, by_name);
}

}  // namespace anycl::binary
