// Finds out which functions another ICD loader exports, where it searches, and which devices it
// lists.
#include <algorithm>

#include "api/functions.hpp"
#include "discovery/installation.hpp"
#include "discovery/prober.hpp"
#include "discovery/windows_sources.hpp"
#include "doctor/gather/parts.hpp"
#include "os/library_file.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

/// The result is capped at 3.0, as hardly any program or loader goes further.
api::Version version_of_loader(const std::string& path) {
    const auto interface = binary::read_interface(path).value;
    api::Version newest;
    for (const api::Function& function : api::functions) {
        if (function.is_core() && interface.defines(function.name))
            newest = std::max(newest, function.since);
    }
    return std::min(newest, api::Version{3, 0});
}

void read_strings(Loader& loader) {
    const auto bytes = os::read_file(loader.path, 64 << 20).value;
    for (const auto location : {discovery::adapter_value, discovery::mapping_layers_package}) {
        if (holds_text(bytes, location)) loader.folders.emplace_back(location);
    }
    for (const auto& string : text::split(bytes, {"\0", 1})) {
        const bool is_variable =
            (string.starts_with("OCL_ICD_") || string.starts_with("OPENCL_VENDOR") ||
             string == "PYOPENCL_HOME") &&
            !text::contains(string, " ");
        if (is_variable) loader.variables.push_back(string);
        if (string.starts_with('/') && text::contains(string, "/vendors"))
            loader.folders.push_back(string);
        loader.is_anycl = loader.is_anycl || string == discovery::variable::devices;
    }
}

std::optional<binary::Module> usual_linux_loader(const discovery::Host& host) {
    const auto graph =
        binary::resolve_name(std::string(discovery::loader_file),
                             {.host = discovery::find_own_file(discovery::helper_file),
                              .environment = host.environment});
    if (!graph || graph.value.modules[graph.value.root].file.path.empty()) return std::nullopt;
    return graph.value.modules[graph.value.root];
}

}  // namespace

bool holds_text(std::string_view bytes, std::string_view ascii) {
    std::string wide;
    for (const char letter : ascii) wide += {letter, '\0'};
    return text::contains(bytes, ascii) || text::contains(bytes, wide);
}

Loader inspect_loader(const binary::Module& module) {
    const auto version = version_of_loader(module.file.path);
    Loader loader{.path = module.file.path, .how = module.file.how(), .version = version.text()};
    for (const auto& copy : module.shadowed) {
        if (!copy.defect.empty()) continue;
        loader.shadowed.push_back(copy.path);
        if (loader.newer_copy.empty() && version_of_loader(copy.path) > version)
            loader.newer_copy = copy.path;
    }
    read_strings(loader);
    loader.lacks_helper =
        loader.is_anycl &&
        os::inspect_library(loader.path).state == os::LibraryFile::State::loadable &&
        discovery::find_file_of(os::real_path(loader.path), discovery::helper_file).empty();
    return loader;
}

void try_loader(Loader& loader, const discovery::Host& host) {
    if (loader.is_anycl ||
        os::inspect_library(loader.path).state != os::LibraryFile::State::loadable)
        return;
    const auto command = discovery::Prober(host).command_for(Strings{"--loader", loader.path});
    loader.verdict =
        discovery::verdict_of(discovery::transcript_of(os::run(command), command.timeout));
}

std::optional<Loader> gather_usual_loader(const discovery::Host& host,
                                          const std::vector<Driver>& drivers) {
    const auto module = [&host]() -> std::optional<binary::Module> {
        switch (host.system) {
            case os::System::gnu_linux: return usual_linux_loader(host);
            case os::System::windows: return usual_windows_loader(host);
            // Most programs are linked to the framework, which is among the drivers.
            case os::System::macos: break;
        }
        return std::nullopt;
    }();
    if (!module) return std::nullopt;
    auto loader = inspect_loader(*module);
    // A driver or manifest that is known to be broken would only crash or hang that loader.
    const auto is_at_fault = [](const Driver& driver) {
        return driver.candidate.is_registered() && !driver.candidate.is_kept() &&
               driver.candidate.fate != discovery::Fate::switched_off;
    };
    if (std::ranges::none_of(drivers, is_at_fault)) try_loader(loader, host);
    return loader;
}

}  // namespace anycl::doctor
