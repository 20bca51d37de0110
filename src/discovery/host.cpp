#include "discovery/host.hpp"

#include "discovery/settings.hpp"
#include "os/files.hpp"
#include "os/library.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

/// Any program of the user's can set these for the next elevated one.
constexpr const char* variables_that_load_code[] = {
    variable::cache_folder, variable::filenames,  variable::vendors, variable::vendor_path,
    variable::layers,       variable::layer_path, "CONDA_PREFIX",    "VIRTUAL_ENV"};

os::Environment take_variables_that_load_code(os::Environment& environment) {
    os::Environment taken;
    for (const char* name : variables_that_load_code) {
        if (auto value = environment.get(name); !value.empty()) taken.set(name, std::move(value));
        environment.unset(name);
    }
    return taken;
}

/// Returns the folder that holds the Python package, if this code is part of one. The extension
/// module lies in the package's folder, and the command and the loader one level below.
std::string find_python_packages() {
    auto folder = os::parent(os::own_module_path());
    for (int level = 0; level < 2 && os::file_name(folder) == "anycl"; ++level) {
        if (os::exists(os::join(folder, "__init__.py"))) return os::parent(folder);
        folder = os::parent(folder);
    }
    return {};
}

}  // namespace

Host Host::current() {
    Host host{.privileged = os::is_privileged(),
              .library_search = os::LibrarySearch::current(),
              .windows = os::windows_setup()};
    // The caller chooses the program's path as freely as its variables.
    if (!host.privileged) {
        host.set_environment(os::current_environment());
        host.program = os::program_path();
        host.python_packages = find_python_packages();
    }
    return host;
}

void Host::set_environment(const os::Environment& variables) {
    environment = variables;
    if (windows.is_elevated) ignored = take_variables_that_load_code(environment);
}

std::vector<std::string> Host::paths_in(std::string_view variable) const {
    auto value = environment.get(variable);
    // cmd keeps the quotes of `set NAME="a b"`, and no path on Windows has one.
    if (os::is_windows(system)) std::erase(value, '"');
    if (!value.empty() && os::exists(value)) return {value};
    return os::PathRules(system).split_list(value);
}

bool is_python(std::string_view program) {
    return text::lower(os::file_name(program)).starts_with("python");
}

os::Environment obeyed_environment() {
    auto environment = os::current_environment();
    if (os::is_elevated()) take_variables_that_load_code(environment);
    return environment;
}

std::string why_ignored(std::string_view variable) {
    return text::concat("an elevated process ignores ", variable);
}

}  // namespace anycl::discovery
