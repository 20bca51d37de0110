#include "binary/macho_resolver.hpp"

#include <algorithm>

#include "binary/macho_search.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

class MachoLoader {
public:
    explicit MachoLoader(const Process& process) : process_(process), file_system_(process.root) {}

    Graph resolve(const std::string& target, bool by_name) {
        graph_.format = Format::macho;
        graph_.is_live = os::is_macos() && !file_system_.has_root();
        const bool has_host = !process_.host.empty();
        choose_machine(has_host ? process_.host : target, target);
        start(has_host ? process_.host : target);
        for (auto& module : graph_.modules) module.in_host = has_host;
        if (search_) {
            if (has_host) open_in_host(target, by_name);
            load_lazy_libraries();
            bind_macho_symbols(image_, process_, file_cache_);
            check_macos_versions(image_, process_);
        }
        const auto& root = graph_.modules[graph_.root].file.path;
        if (!root.empty()) graph_.slices = headers_of(root).value.slices;
        return std::move(graph_);
    }

private:
    using Request = MachoSearch::Request;
    using Type = MachoFile::Type;

    /// A Mac starts a universal program as its own architecture. Elsewhere it is taken to be
    /// started as one that the target has.
    void choose_machine(const std::string& first, const std::string& target) {
        graph_.machine = process_.machine;
        if (graph_.machine.empty()) {
            graph_.machine = headers_of(graph_.is_live ? os::program_path() : target).value.machine;
        }
        const auto& file = headers_of(first).value;
        const bool is_program = file.type == Type::program;
        if (process_.machine.empty() ||
            (is_program && macho_slice_fits(file.machine, graph_.machine))) {
            graph_.machine = file.machine;
        }
        graph_.has_program = is_program;
        if (!file.platforms.empty()) graph_.platform = file.platforms.front();
    }

    void start(const std::string& path) {
        add(with_defect({path, FoundBy::given}, Request::dlopen), os::file_name(path));
        const MachoFile* first = image_.files[0];
        if (first && (first->bits == 32 || first->machine == "ppc64")) {
            graph_.modules[0].file.defect =
                "is for " + first->machine + ", which no current macOS runs";
        }
        if (!graph_.modules[0].file.defect.empty()) report(0, 0, Problem::Effect::stops_load);
        if (!first) return;
        search_.emplace(process_, file_system_, links_[0]);
        graph_.ignored_variables = search_->ignored_variables();
        for (const auto& loaded : process_.loaded) {
            mapped_.emplace(headers_of(loaded).value.install_name, loaded);
        }

        std::vector<std::size_t> inserted;
        for (const auto& name : search_->inserted()) {
            inserted.push_back(require(0, {name, Need::Kind::preloaded}));
        }
        load_below(0, 0);
        for (const auto module : inserted) load_below(module, 0);
    }

    void open_in_host(const std::string& target, bool by_name) {
        if (by_name) {
            graph_.root = obtain(0, target, Request::dlopen);
        } else if (const auto known = module_with_file(target)) {
            graph_.root = *known;
        } else {
            graph_.root =
                add(with_defect({target, FoundBy::given}, Request::dlopen), os::file_name(target));
        }
        report_if_absent(0, graph_.root, Need::Kind::direct);
        load_below(graph_.root, 0);
    }

    /// dyld finds all the libraries of a file, and then descends into each in turn. The way down
    /// decides whose run paths a library inherits.
    void load_below(std::size_t top, std::size_t top_parent) {
        std::vector<std::pair<std::size_t, std::size_t>> pending{{top, top_parent}};
        while (!pending.empty()) {
            const auto [module, parent] = pending.back();
            pending.pop_back();
            if (!image_.files[module] || !parents_.emplace(module, parent).second) continue;
            for (const auto& library : image_.files[module]->libraries) {
                if (library.kind == Need::Kind::lazy) break;
                const auto found = require(module, library);
                image_.libraries[module].push_back(found);
            }
            const auto& found = image_.libraries[module];
            for (auto i = found.size(); i > 0; --i) pending.emplace_back(found[i - 1], module);
        }
    }

    void load_lazy_libraries() {
        image_.first_lazy = graph_.modules.size();
        for (std::size_t module = 0; module < graph_.modules.size(); ++module) {
            if (!image_.files[module]) continue;
            for (const auto& library : image_.files[module]->libraries) {
                if (library.kind != Need::Kind::lazy) continue;
                const auto found = require(module, library);
                image_.libraries[module].push_back(found);
                load_below(found, module);
            }
        }
    }

    std::size_t require(std::size_t user, const MachoFile::Library& library) {
        const auto module = obtain(user, library.name, Request::dependency);
        auto& needs = graph_.modules[user].needs;
        // A linker may name a library twice, to load it and to re-export it.
        const auto known = std::ranges::find(needs, library.name, &Need::name);
        if (known != needs.end() && known->kind != Need::Kind::weak) return module;
        if (known == needs.end()) needs.push_back({library.name, module, library.kind});
        report_if_absent(user, module, library.kind);
        return module;
    }

    std::size_t obtain(std::size_t user, const std::string& name, Request request) {
        std::vector<const MachoSearch::Link*> chain{&links_[user]};
        for (auto step = user; step != 0; chain.push_back(&links_[step])) step = parents_.at(step);
        auto found = search_->find(name, chain, request);

        // A loaded library wins if its install name is the one asked for.
        const bool is_leaf = request == Request::dlopen && !text::contains(name, "/");
        const auto install_name = is_leaf ? "@rpath/" + name : name;
        if (const auto mapped = mapped_.find(install_name); mapped != mapped_.end()) {
            found.copies.insert(found.copies.begin(), {mapped->second, FoundBy::loaded});
        }
        for (auto& copy : found.copies) copy = with_defect(std::move(copy), request);
        const auto known = by_name_.find(install_name);
        const auto module = known != by_name_.end() ? known->second : choose(user, name, found);
        for (auto& copy : found.copies) add_shadowed(graph_.modules[module], std::move(copy));
        return module;
    }

    /// dyld passes over every file that it cannot use.
    std::size_t choose(std::size_t user, const std::string& name, MachoSearch::Result& found) {
        auto winner = std::ranges::find(found.copies, std::string(), &Copy::defect);
        if (winner == found.copies.end() && found.otherwise == FoundBy::missing) {
            winner = found.copies.begin();
        }
        if (winner == found.copies.end()) return absent(user, name, found);
        if (winner->found_by == FoundBy::shared_cache) return unread(name, FoundBy::shared_cache);
        const auto same = module_with_file(winner->path);
        return same ? *same : add(*winner, name);
    }

    /// The name stays out of by_name_, as another file's run paths may yet lead to it.
    std::size_t absent(std::size_t user, const std::string& name, MachoSearch::Result& found) {
        constexpr std::size_t most_tried = 12;
        const auto index = unread(name, found.otherwise);
        auto& module = graph_.modules[index];
        for (auto& path : found.tried) {
            if (module.tried.size() == most_tried) break;
            if (std::ranges::count(module.tried, path) == 0)
                module.tried.push_back(std::move(path));
        }
        // People expect a library to be found beside its user.
        const auto beside = os::join(links_[user].folder, os::posix_paths.file_name(name));
        if (file_system_.status(beside)) {
            add_shadowed(module, with_defect({beside, FoundBy::unsearched}, Request::dependency));
        }
        return index;
    }

    std::size_t unread(const std::string& name, FoundBy found_by) {
        const auto [entry, is_new] = unread_.try_emplace({name, found_by});
        if (is_new) entry->second = add({.found_by = found_by}, name);
        return entry->second;
    }

    void add_shadowed(Module& module, Copy copy) {
        if (copy.found_by != FoundBy::shared_cache) {
            file_system_.add_shadowed(module, std::move(copy));
        } else if (module.file.found_by != FoundBy::shared_cache &&
                   module.file.path != file_system_.below_root(copy.path) &&
                   std::ranges::count(module.shadowed, copy.found_by, &Copy::found_by) == 0) {
            module.shadowed.push_back(std::move(copy));
        }
    }

    const os::Outcome<MachoFile>& headers_of(const std::string& path) {
        return file_cache_.get(path, Detail::headers, graph_.machine);
    }

    Copy with_defect(Copy copy, Request request) {
        if (copy.found_by == FoundBy::shared_cache) return copy;
        const auto& file = headers_of(copy.path);
        copy.defect = file ? file.value.mismatch(graph_.machine, graph_.platform) : file.error;
        const auto type = file.value.type;
        if (copy.defect.empty() && request == Request::dependency && type != Type::library) {
            copy.defect = text::concat("is a ", type == Type::program ? "program" : "bundle",
                                       ", not a library");
        }
        return copy;
    }

    std::optional<std::size_t> module_with_file(const std::string& path) {
        const auto& status = file_system_.status(path);
        if (!status) return std::nullopt;
        const auto known = by_file_.find({status->id.device, status->id.inode});
        return known == by_file_.end() ? std::nullopt : std::optional(known->second);
    }

    std::size_t add(Copy copy, const std::string& name) {
        const auto module = graph_.modules.size();
        MachoSearch::Link link{.path = copy.path};
        if (!copy.path.empty() && copy.defect.empty()) {
            const auto& read = file_cache_.get(copy.path, Detail::symbols, graph_.machine);
            copy.defect = read.error;
            if (read) link.file = &read.value;
            link.folder = os::parent(file_system_.real_path(copy.path));
        }
        if (const auto& status = file_system_.status(copy.path); status && !copy.path.empty()) {
            by_file_.emplace(std::pair(status->id.device, status->id.inode), module);
        }
        // Other names mean a different file to each user.
        if (link.file && (link.file->install_name.starts_with("@rpath/") ||
                          link.file->install_name.starts_with('/'))) {
            by_name_.emplace(link.file->install_name, module);
        }
        image_.files.push_back(link.file);
        image_.libraries.emplace_back();
        links_.push_back(std::move(link));
        return add_module(graph_, {name, std::move(copy)});
    }

    void report_if_absent(std::size_t user, std::size_t module, Need::Kind kind) {
        const auto found_by = graph_.modules[module].file.found_by;
        if (image_.files[module] || found_by == FoundBy::shared_cache) return;
        auto effect = Problem::Effect::stops_load;
        if (kind == Need::Kind::lazy || user >= image_.first_lazy)
            effect = Problem::Effect::stops_call;
        if (kind == Need::Kind::weak || found_by == FoundBy::not_checked ||
            found_by == FoundBy::left_to_host) {
            effect = Problem::Effect::none;
        }
        report(user, module, effect);
    }

    void report(std::size_t user, std::size_t module, Problem::Effect effect) {
        graph_.problems.push_back(problem_of_absent(graph_, module, user, effect));
    }

    const Process& process_;
    FileSystem file_system_;
    MachoFileCache file_cache_{file_system_};
    std::optional<MachoSearch> search_;
    MachoImage image_;
    Graph& graph_ = image_.graph;
    std::vector<MachoSearch::Link> links_;
    /// For each module whose libraries are loaded, the one through which dyld came to it.
    std::map<std::size_t, std::size_t> parents_;
    std::map<std::string, std::size_t> by_name_;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> by_file_;
    std::map<std::pair<std::string, FoundBy>, std::size_t> unread_;
    std::map<std::string, std::string> mapped_;
};

}  // namespace

Graph resolve_macho(const std::string& target, bool by_name, const Process& process) {
    return MachoLoader(process).resolve(target, by_name);
}

}  // namespace anycl::binary
