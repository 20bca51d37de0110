#include "binary/elf_resolver.hpp"

#include <algorithm>

#include "binary/elf_search.hpp"
#include "os/paths.hpp"

namespace anycl::binary {
namespace {

class ElfLoader {
public:
    explicit ElfLoader(const Process& process) : process_(process), file_system_(process.root) {}

    Graph resolve(const std::string& target, bool by_name) {
        const bool has_host = !process_.host.empty();
        start(has_host ? process_.host : target);
        if (has_host) {
            for (auto& module : graph_.modules) module.in_host = true;
            if (search_) open_in_host(target, by_name);
        }
        if (search_) bind_elf_symbols(image_, process_, file_cache_);
        return std::move(graph_);
    }

private:
    void start(const std::string& path) {
        add({path, FoundBy::given}, os::file_name(path), 0);
        const ElfFile* first = image_.files[0];
        if (!first) {
            report(0, 0, Problem::Effect::stops_load);
            return;
        }
        graph_.machine = first->machine;
        // A static program has no linker, so no variable changes it.
        if (first->is_program && first->interpreter.empty() && process_.host.empty()) return;
        search_.emplace(process_, file_system_, requester(0));
        for (const auto& loaded : process_.loaded) note_mapped(loaded);

        const auto& plan = plan_for(0);
        const auto interpreter = load_interpreter(*first);
        for (const auto& name : search_->preloads()) require(0, name, plan, Need::Kind::preloaded);
        load_pending();
        if (interpreter) attach_interpreter(*interpreter);
        if (!first->is_program) find_c_library(plan);
    }

    void open_in_host(const std::string& target, bool by_name) {
        if (by_name) {
            graph_.root = obtain(0, target, search_->candidates(target, plan_for(0)));
        } else if (const auto known = module_with_file(target)) {
            graph_.root = *known;
        } else {
            graph_.root = add(with_defect({target, FoundBy::given}), os::file_name(target), 0);
        }
        if (!image_.files[graph_.root]) report(0, graph_.root, Problem::Effect::stops_load);
        load_pending();
    }

    std::optional<std::size_t> load_interpreter(const ElfFile& program) {
        if (program.interpreter.empty()) return std::nullopt;
        const auto path = file_system_.below_root(program.interpreter);
        if (!file_system_.status(path)) return add({}, program.interpreter, 0);
        return add(with_defect({path, FoundBy::interpreter}), os::file_name(path), 0);
    }

    /// The linker comes last in the order of lookup, unless a library asks for it sooner.
    void attach_interpreter(std::size_t module) {
        auto& needs = graph_.modules[0].needs;
        if (std::ranges::count(needs, module, &Need::module) == 0) {
            needs.push_back({graph_.modules[module].name, module});
        }
        if (!image_.files[module]) report(0, module, Problem::Effect::stops_load);
    }

    void find_c_library(const ElfSearch::Plan& plan) {
        for (const char* name : {"libc.so.6", "libm.so.6"}) {
            for (const auto& copy : search_->candidates(name, plan)) {
                if (!with_defect(copy).defect.empty()) continue;
                image_.c_library.push_back(&file_cache_.get(copy.path, Detail::symbols).value);
                break;
            }
        }
    }

    void note_mapped(const std::string& path) {
        const auto& file = file_cache_.get(path, Detail::headers);
        if (!file || file.value.is_program) return;
        mapped_.emplace(file.value.soname.empty() ? os::file_name(path) : file.value.soname, path);
    }

    /// Loads breadth first, since the first file that needs a name decides it for all.
    void load_pending() {
        for (; expanded_ < graph_.modules.size(); ++expanded_) {
            const ElfFile* file = image_.files[expanded_];
            if (!file) continue;
            const auto& plan = plan_for(expanded_);
            for (const auto& name : file->needs) require(expanded_, name, plan, Need::Kind::direct);
        }
    }

    void require(std::size_t parent, const std::string& name, const ElfSearch::Plan& plan,
                 Need::Kind kind) {
        const auto module = obtain(parent, name, search_->candidates(name, plan));
        auto& needs = graph_.modules[parent].needs;
        if (std::ranges::count(needs, name, &Need::name) > 0) return;
        needs.push_back({name, module, kind});
        if (image_.files[module]) return;
        const bool is_optional = kind == Need::Kind::preloaded;
        report(parent, module, is_optional ? Problem::Effect::none : Problem::Effect::stops_load);
    }

    std::size_t obtain(std::size_t parent, const std::string& name, std::vector<Copy> copies) {
        if (const auto mapped = mapped_.find(name); mapped != mapped_.end()) {
            copies.insert(copies.begin(), {mapped->second, FoundBy::loaded});
        }
        for (auto& copy : copies) copy = with_defect(std::move(copy));
        const auto known = by_name_.find(name);
        const auto module = known != by_name_.end() ? known->second : choose(parent, name, copies);
        for (auto& copy : copies)
            file_system_.add_shadowed(graph_.modules[module], std::move(copy));
        return module;
    }

    std::size_t choose(std::size_t parent, const std::string& name,
                       const std::vector<Copy>& copies) {
        const auto winner = std::ranges::find_if(copies, [&](auto& c) { return ends_search(c); });
        if (winner == copies.end()) {
            // The name stays out of by_name_, as another file's search path may yet have it.
            if (!missing_.contains(name)) missing_[name] = add({}, name, parent);
            return missing_[name];
        }
        const auto same = module_with_file(winner->path);
        return by_name_[name] = same ? *same : add(*winner, name, parent);
    }

    /// The linker passes over a file that it may not open or that is for another processor.
    /// Any other defect is fatal, though a good copy may follow.
    bool ends_search(const Copy& copy) {
        if (const auto& file = file_cache_.get(copy.path, Detail::headers)) {
            return file.value.machine == graph_.machine;
        }
        return file_system_.status(copy.path) &&
               (file_system_.status(copy.path)->kind != os::FileKind::regular ||
                os::InputFile(file_system_.real_path(copy.path)).error().empty());
    }

    Copy with_defect(Copy copy) {
        const auto& file = file_cache_.get(copy.path, Detail::headers);
        copy.defect = file ? machine_mismatch(file.value.machine, graph_.machine) : file.error;
        if (copy.defect.empty() && file.value.is_program && copy.found_by != FoundBy::interpreter) {
            copy.defect = "is a program, not a library";
        }
        return copy;
    }

    std::optional<std::size_t> module_with_file(const std::string& path) {
        for (std::size_t i = 0; i < graph_.modules.size(); ++i) {
            if (file_system_.is_same_file(graph_.modules[i].file.path, path)) return i;
        }
        return std::nullopt;
    }

    std::size_t add(Copy copy, const std::string& name, std::size_t parent) {
        const ElfFile* file = nullptr;
        if (copy.found_by != FoundBy::missing && copy.defect.empty()) {
            const auto& read = file_cache_.get(copy.path, Detail::symbols);
            copy.defect = read.error;
            if (read) file = &read.value;
        }
        const auto module = add_module(graph_, {name, std::move(copy)});
        image_.files.push_back(file);
        parents_.push_back(parent);
        if (file && !file->soname.empty()) by_name_.emplace(file->soname, module);
        return module;
    }

    Requester requester(std::size_t module) const {
        const auto& path = graph_.modules[module].file.path;
        const ElfFile* file = image_.files[module];
        // The kernel tells a program its real path; a library knows the one it was found by.
        return {file, path, os::parent(file->is_program ? file_system_.real_path(path) : path)};
    }

    const ElfSearch::Plan& plan_for(std::size_t module) {
        if (plans_.contains(module)) return plans_[module];
        std::vector<Requester> ancestry{requester(module)};
        for (auto ancestor = module; ancestor != 0;) {
            ancestor = parents_[ancestor];
            ancestry.push_back(requester(ancestor));
        }
        return plans_[module] = search_->plan_for(ancestry);
    }

    void report(std::size_t parent, std::size_t module, Problem::Effect effect) {
        if (graph_.modules[module].file.found_by == FoundBy::missing) look_nearby(module, parent);
        graph_.problems.push_back(problem_of_absent(graph_, module, parent, effect));
    }

    /// People expect a library to be found beside its user, and a RUNPATH to be inherited.
    void look_nearby(std::size_t missing, std::size_t user) {
        const auto name = os::file_name(graph_.modules[missing].name);
        for (const auto neighbour : {user, parents_[user]}) {
            auto folders = plan_for(neighbour).folders;
            folders.push_back({requester(neighbour).origin});
            for (const auto& folder : folders) {
                const auto path = os::join(folder.path, name);
                if (!file_system_.status(path)) continue;
                file_system_.add_shadowed(graph_.modules[missing],
                                          with_defect({path, FoundBy::unsearched}));
            }
        }
    }

    const Process& process_;
    FileSystem file_system_;
    ElfFileCache file_cache_{file_system_};
    std::optional<ElfSearch> search_;
    ElfImage image_;
    Graph& graph_ = image_.graph;
    /// For each module, the one that loaded it, whose RPATH it inherits.
    std::vector<std::size_t> parents_;
    std::size_t expanded_ = 0;
    std::map<std::size_t, ElfSearch::Plan> plans_;
    std::map<std::string, std::size_t> by_name_;
    std::map<std::string, std::size_t> missing_;
    std::map<std::string, std::string> mapped_;
};

}  // namespace

Graph resolve_elf(const std::string& target, bool by_name, const Process& process) {
    return ElfLoader(process).resolve(target, by_name);
}

}  // namespace anycl::binary
