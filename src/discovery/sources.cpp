#include "discovery/sources.hpp"

#include <algorithm>
#include <array>

#include "discovery/installation.hpp"
#include "discovery/known_drivers.hpp"
#include "discovery/manifest.hpp"
#include "discovery/settings.hpp"
#include "discovery/windows_sources.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using Kind = Source::Kind;

std::optional<Origin> environment_at(const std::string& prefix) {
    if (prefix.empty()) return std::nullopt;
    if (os::exists(os::join(prefix, "conda-meta"))) return Origin::conda;
    if (os::exists(os::join(prefix, "pyvenv.cfg"))) return Origin::virtual_environment;
    return std::nullopt;
}

class SourceList {
public:
    explicit SourceList(const Host& host) : host_(host) {}

    std::vector<Source> collect() && {
        add_named_by(variable::filenames);
        if (!host_.environment.get(variable::vendors).empty()) {
            add_named_by(variable::vendors);
            return std::move(sources_);
        }
        for (auto& source : system_folders()) add(std::move(source));
        switch (host_.system) {
            case os::System::gnu_linux: add_linux(); break;
            case os::System::windows: add_windows(); break;
            case os::System::macos: add_macos(); break;
        }
        return std::move(sources_);
    }

private:
    void add(Source source) {
        const auto is_same_folder = [&source](const Source& other) {
            return other.kind == Kind::folder && os::is_same_file(other.path, source.path);
        };
        if (source.named_by.empty() && !os::exists(source.path)) return;
        if (std::ranges::none_of(sources_, is_same_folder)) sources_.push_back(std::move(source));
    }

    void add_matches(Origin origin, const std::string& pattern) {
        for (const auto& folder : os::find_matches(host_.root + '/', pattern)) {
            add({Kind::folder, origin, folder});
        }
    }

    std::vector<Source> system_folders() const {
        std::vector<Source> folders;
        for (const auto& path : host_.paths_in(variable::vendor_path)) {
            folders.push_back({Kind::folder, Origin::system, path, variable::vendor_path});
        }
        if (folders.empty() && os::is_posix(host_.system))
            folders.push_back({.path = text::concat(host_.root, system_vendors_folder)});
        return folders;
    }

    /// Adds the entries of a variable. As loaders differ, each may be a folder, a manifest or a
    /// library.
    void add_named_by(const char* name) {
        for (const auto& entry : host_.paths_in(name)) {
            Source source{Kind::library, Origin::variable, entry, name};
            if (os::is_folder(entry)) {
                source.kind = Kind::folder;
            } else if (has_suffix_ignoring_case(entry, ".icd")) {
                source.kind = Kind::manifest;
                source.path = find_manifest(entry);
            }
            add(std::move(source));
        }
    }

    std::string find_manifest(const std::string& name) const {
        if (!os::is_bare_name(name)) return name;
        for (const auto& folder : system_folders()) {
            if (auto path = os::join(folder.path, name); os::exists(path)) return path;
        }
        return name;
    }

    void add_environments() {
        const auto& environment = host_.environment;
        // A program inside an environment uses it whether or not a shell has activated it.
        const auto own_prefix = host_.program.empty() ? "" : os::parent(os::parent(host_.program));
        if (const auto origin = environment_at(own_prefix)) add_prefix(*origin, own_prefix);
        add_prefix(Origin::conda, environment.get("CONDA_PREFIX"));
        add_prefix(Origin::virtual_environment, environment.get("VIRTUAL_ENV"));
        const auto pips_prefix = prefix_of_packages();
        add_prefix(environment_at(pips_prefix).value_or(Origin::wheel), pips_prefix);
        if (!host_.python_packages.empty()) add_wheels(host_.python_packages, "");

        // Outside an environment, only Python would see what pip has installed.
        if (!is_python(host_.program) && host_.python_packages.empty()) return;
        for (const auto& folder : text::split(environment.get("PYTHONPATH"), os::list_separator)) {
            add_wheels(folder, "");
        }
        const auto& python_prefix = is_python(host_.program) ? own_prefix : pips_prefix;
        if (os::exists(os::join(python_prefix, "pyvenv.cfg"))) return;
        if (const auto home = environment.get("HOME"); !home.empty()) {
            add_prefix(Origin::wheel, os::join(home, ".local"));
        }
        add_prefix(Origin::wheel, python_prefix == "/usr" ? "/usr/local" : python_prefix);
    }

    /// Returns the prefix under which pip puts the data files of wheels that it installs beside
    /// anycl's package. It does not depend on the program, or on an environment being active.
    std::string prefix_of_packages() const {
        const auto& packages = host_.python_packages;
        // With --target, one folder gets everything.
        if (!os::file_name(packages).ends_with("-packages")) return packages;
        const auto above = os::parent(os::parent(packages));
        return os::is_posix(host_.system) ? os::parent(above) : above;
    }

    void add_prefix(Origin origin, const std::string& prefix) {
        if (prefix.empty()) return;
        add({Kind::folder, origin, os::join(prefix, "etc/OpenCL/vendors"), "",
             os::join(prefix, "lib")});
        add_wheels(prefix, "lib/python*/*-packages");
    }

    /// Driver wheels put a manifest and a library where PyOpenCL's bundled loader looks.
    void add_wheels(const std::string& folder, const std::string& packages) {
        for (const auto& path : os::find_matches(folder, os::join(packages, "pyopencl/.libs"))) {
            add({Kind::folder, Origin::wheel, path, "", path});
        }
    }

    void add_linux() {
        if (!host_.privileged) add_environments();
        add_matches(Origin::nix, "run/opengl-driver/etc/OpenCL/vendors");
        add_flatpak();
    }

    /// The framework comes last, so that an installed driver wins against an equal device of
    /// Apple's.
    void add_macos() {
        if (!host_.privileged) {
            add_environments();
            add_homebrew(host_.environment.get("HOMEBREW_PREFIX"));
            // These are the prefixes on Apple silicon and on Intel's processors.
            for (const char* prefix : {"/opt/homebrew", "/usr/local"})
                add_homebrew(host_.root + prefix);
        }
        add({Kind::library, Origin::framework, text::concat(host_.root, apple_framework), "macOS"});
    }

    void add_homebrew(const std::string& prefix) {
        if (prefix.empty()) return;
        add({Kind::folder, Origin::homebrew, os::join(prefix, "etc/OpenCL/vendors"), "",
             os::join(prefix, "lib")});
    }

    void add_windows() {
        if (host_.environment.get(variable::vendor_path).empty()) {
            for (auto& source : windows_sources(host_.windows)) add(std::move(source));
        }
        // A program lies in the prefix itself, in Scripts, or in Library/bin.
        auto folder = host_.program;
        for (int level = 0; level < 3 && !folder.empty(); ++level) {
            folder = os::parent(folder);
            if (const auto origin = environment_at(folder)) add_windows_prefix(*origin, folder);
        }
        add_windows_prefix(Origin::conda, host_.environment.get("CONDA_PREFIX"));
        add_windows_prefix(Origin::virtual_environment, host_.environment.get("VIRTUAL_ENV"));
        const auto pips_prefix = prefix_of_packages();
        add_windows_prefix(environment_at(pips_prefix).value_or(Origin::wheel), pips_prefix);
        if (is_python(host_.program)) add_windows_prefix(Origin::wheel, os::parent(host_.program));
    }

    void add_windows_prefix(Origin origin, const std::string& prefix) {
        if (!os::is_absolute(prefix)) return;
        for (const auto& folder : os::find_matches(prefix, "Library/etc/OpenCL/vendors"))
            add({Kind::folder, origin, folder, "", os::join(os::join(prefix, "Library"), "bin")});
        add_wheels(prefix, "Lib/site-packages");
        // The manifest in Intel's wheel for Windows names the library for Linux.
        if (!os::find_matches(prefix, "Library/etc/OpenCL/vendors/intel*.icd").empty()) return;
        for (const auto& path : os::find_matches(prefix, "Library/bin/intelocl64.dll")) {
            const auto is_it = [&](const Source& other) {
                return os::is_same_file(other.path, path);
            };
            if (std::ranges::none_of(sources_, is_it))
                add({Kind::library, origin, path, "the package intel-opencl-rt"});
        }
    }

    void add_flatpak() {
        for (const auto& lib : library_folder_names()) {
            for (const char* part : {"", "*/", "*/extra/", "*/lib/", "*/etc/"}) {
                add_matches(Origin::flatpak,
                            text::concat("usr/", lib, "/GL/", part, "OpenCL/vendors"));
            }
        }
        add_matches(Origin::flatpak, "app/etc/OpenCL/vendors");
    }

    const Host& host_;
    std::vector<Source> sources_;
};

}  // namespace

bool is_apple_framework(std::string_view path) {
    return std::ranges::any_of(
        std::array{"", "Versions/A/", "Versions/Current/"}, [path](auto version) {
            return path.ends_with(
                text::concat("/System/Library/Frameworks/OpenCL.framework/", version, "OpenCL"));
        });
}

std::vector<Source> find_sources(const Host& host) { return SourceList(host).collect(); }

std::vector<Source> find_layer_sources(const Host& host) {
    std::vector<Source> sources;
    for (const auto& path : host.paths_in(variable::layer_path)) {
        sources.push_back({Kind::folder, Origin::variable, path, variable::layer_path});
    }
    if (sources.empty() && os::is_windows(host.system)) {
        sources = windows_layer_sources(host.windows);
    } else if (const auto usual = host.root + "/etc/OpenCL/layers";
               sources.empty() && os::exists(usual)) {
        sources.push_back({.path = usual});
    }
    for (const auto& path : host.paths_in(variable::layers)) {
        sources.push_back({Kind::library, Origin::variable, path, variable::layers});
    }
    // Under `anycl trace` and `anycl sanitize`, a test harness may have cleared OPENCL_LAYERS, and
    // an elevated process ignores it. Our own layer is no more foreign than this code.
    const bool needs_own =
        host.environment.has(variable::trace_to) || host.environment.has(variable::sanitize_to);
    if (needs_own && !text::contains(host.environment.get(variable::layers), layers_file)) {
        if (auto own = find_own_file(layers_file); !own.empty())
            sources.push_back({Kind::library, Origin::variable, own, variable::layers});
    }
    return sources;
}

}  // namespace anycl::discovery
