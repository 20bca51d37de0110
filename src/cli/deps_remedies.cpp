// What to do about a problem that `anycl deps` reports.
#include "binary/macos_folders.hpp"
#include "binary/windows_dlls.hpp"
#include "cli/deps_report.hpp"
#include "os/paths.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

class DepsAdvice {
public:
    using FoundBy = binary::FoundBy;
    using Graph = binary::Graph;
    using Problem = binary::Problem;
    using Kind = Problem::Kind;

    DepsAdvice(const Graph& graph, const Problem& problem, bool suggest_commands)
        : graph_(graph),
          problem_(problem),
          library_(problem.library ? &graph.modules[*problem.library] : nullptr),
          suggest_commands_(suggest_commands) {}

    std::string remedy() const {
        if (!library_) {
            const bool is_whole = graph_.has_host() || graph_.has_program;
            return is_whole ? "" : "if it is a plugin, name its program with --host";
        }
        if (graph_.format == binary::Format::macho) return macho_remedy();
        const bool is_elf = graph_.format == binary::Format::elf;
        if (!problem_.would_do.empty()) return is_elf ? elf_remedy() : pe_remedy();
        if (problem_.kind == Kind::missing_library) return where_it_comes_from();
        if (problem_.kind == Kind::unusable_library || problem_.effect == Problem::Effect::none)
            return {};
        return newer_library();
    }

private:
    std::string newer_library() const {
        return text::concat("install a newer ", os::file_name(library_->name), ", or a build of ",
                            os::file_name(graph_.modules[problem_.needed_by].name),
                            " that was made for this one");
    }

    std::string elf_remedy() const {
        // Only LD_PRELOAD takes precedence over an RPATH.
        const auto found_by = library_->file.found_by;
        const bool preloads = found_by == FoundBy::rpath || found_by == FoundBy::own_path ||
                              found_by == FoundBy::loaded;
        // LD_PRELOAD and LD_LIBRARY_PATH have no way to quote their separators.
        const bool fits_list =
            problem_.would_do.find_first_of(preloads ? " :$" : ";:$") == std::string::npos;
        if (!suggest_commands_ || !fits_list) {
            return found_by == FoundBy::missing ? "put that copy where the linker looks"
                                                : "replace the winner with that copy";
        }
        if (preloads) return "run with LD_PRELOAD=" + text::shell_quote(problem_.would_do);
        return "run with LD_LIBRARY_PATH=" + text::shell_quote(os::parent(problem_.would_do)) +
               "${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}";
    }

    std::string pe_remedy() const {
        const auto found_by = library_->file.found_by;
        if (found_by == FoundBy::known_dll) return {};
        if (library_->in_host || found_by == FoundBy::loaded || found_by == FoundBy::redirection ||
            found_by == FoundBy::side_by_side) {
            return "replace the winner with that copy";
        }
        const auto& neighbour = graph_.first_searched_for(*problem_.library).file.path;
        if (!graph_.is_live) return "put that copy beside " + neighbour;
        return text::concat("copy ", text::cmd_quote(problem_.would_do), ' ',
                            text::cmd_quote(os::parent(neighbour)));
    }

    std::string macho_remedy() const {
        const auto& file = library_->file;
        const bool by_run_path = library_->name.starts_with("@rpath/");
        if (problem_.kind == Kind::newer_system) return {};
        if (file.found_by == FoundBy::not_checked) {
            return graph_.is_live ? ""
                                  : "the Mac must have it; --sysroot checks a copy of its files";
        }
        if (file.found_by == FoundBy::left_to_host) return "name that program with --host";
        if (problem_.would_do.empty()) {
            if (!file.defect.empty()) return {};
            if (!file.path.empty()) return newer_library();
            if (file.found_by == FoundBy::shared_cache)
                return "Apple's OpenCL stops at 1.2; build for that, or link with a loader";
            if (binary::is_absent_from_macos(library_->name))
                return "no Mac has it there; point to a copy with install_name_tool -change";
            const bool lacks_host = by_run_path && !graph_.has_program && !graph_.has_host();
            return lacks_host ? "if a program's run path leads to it, name that program with --host"
                              : "";
        }
        if (file.found_by == FoundBy::dyld_library_path ||
            file.found_by == FoundBy::dyld_framework_path) {
            return "take the winner's folder out of " + file.how();
        }
        if (!file.path.empty()) return "replace the winner with that copy";
        return by_run_path ? "add that copy's folder with install_name_tool -add_rpath"
                           : "point to that copy with install_name_tool -change";
    }

    std::string where_it_comes_from() const {
        const auto name = text::lower(library_->name);
        if (name.starts_with("libopencl.so") || name == "opencl.dll") {
            if (graph_.is_live) return "it comes with a GPU driver; `anycl doctor --for` has a fix";
            return graph_.format == binary::Format::elf
                       ? "install an OpenCL loader, or start the program with `anycl run`"
                       : "it comes with a GPU driver; --sysroot shows what a given Windows has";
        }
        if (binary::is_visual_cpp_runtime(name)) {
            return "it comes with the Visual C++ Redistributable, which the machine must have";
        }
        return graph_.format == binary::Format::pe && !graph_.is_live
                   ? "if it is on PATH, name its folder with --path"
                   : "";
    }

    const Graph& graph_;
    const Problem& problem_;
    const binary::Module* library_;
    bool suggest_commands_;
};

}  // namespace

std::string remedy_for(const binary::Graph& graph, const binary::Problem& problem,
                       bool suggest_commands) {
    return DepsAdvice(graph, problem, suggest_commands).remedy();
}

}  // namespace anycl::cli
