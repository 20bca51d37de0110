#include "discovery/windows_sources.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::discovery {
namespace {

using Type = os::RegistryValue::Type;

std::string khronos_key(std::string_view name, bool is_wow) {
    return text::concat(R"(HKLM\SOFTWARE\)", is_wow ? R"(WOW6432Node\)" : "", R"(Khronos\OpenCL\)",
                        name);
}

std::vector<Source> named_by(const os::DisplayAdapter& adapter, const os::RegistryValues& values,
                             const std::string& value_name) {
    std::vector<Source> sources;
    for (const auto& value : values) {
        if (value.name != value_name) continue;
        const auto mark = value.type == Type::text_list ? text::concat(' ', list_mark) : "";
        for (const auto& path : value.texts) {
            if (path.empty()) continue;
            sources.push_back({.kind = Source::Kind::library,
                               .origin = Origin::adapter,
                               .path = path,
                               .named_by = text::concat(value_name, mark, " of ", adapter.name),
                               .release = adapter.version});
        }
    }
    return sources;
}

void add_adapters(std::vector<Source>& sources, const std::vector<os::DisplayAdapter>& adapters,
                  bool is_wow) {
    const auto value_name = text::concat(adapter_value, is_wow ? "Wow" : "");
    for (const auto& adapter : adapters) {
        // The adapter's key already names the new DLL, while the old kernel driver still runs.
        if (adapter.needs_restart) continue;
        auto own = named_by(adapter, adapter.drivers, value_name);
        if (own.empty()) own = named_by(adapter, adapter.component_drivers, value_name);
        for (Source& source : own) {
            // Both lists have each adapter, and cards of one vendor share a driver.
            const auto is_it = [&source](const Source& other) {
                return text::lower(other.path) == text::lower(source.path) ||
                       os::is_same_file(other.path, source.path);
            };
            if (std::ranges::none_of(sources, is_it)) sources.push_back(std::move(source));
        }
    }
}

/// Returns the path that the author of a registry entry meant. regedit lets people quote the path,
/// use a variable in it, or give it as the value's data.
std::string path_meant_by(const os::RegistryValue& value, const os::WindowsFolders& folders) {
    const auto expanded = [&folders](std::string_view written) {
        const std::pair<std::string_view, std::string> places[] = {
            {"%systemroot%", folders.windows},
            {"%windir%", folders.windows},
            {"%systemdrive%", folders.windows.substr(0, 2)}};
        std::string path(text::unquoted(written));
        for (const auto& [variable, place] : places) {
            if (text::lower(path).starts_with(variable))
                return place + path.substr(variable.size());
        }
        return path;
    };
    auto name = expanded(value.name);
    const auto data = value.texts.empty() ? "" : expanded(value.texts.front());
    return !os::is_absolute(name) && os::is_absolute(data) ? data : name;
}

Source source_of(const os::RegistryValue& value, const std::string& key,
                 const os::WindowsFolders& folders) {
    Source source{Source::Kind::library, Origin::registry, value.name, key};
    if (auto meant = path_meant_by(value, folders); meant != value.name) {
        source.flaw = text::concat("has a value named ", value.name, ", and not ", meant);
        source.meant = std::move(meant);
    } else if (value.type != Type::number) {
        source.flaw = text::concat("names ", value.name, " with a value that is not a REG_DWORD");
    }
    return source;
}

bool is_switched_off(const os::RegistryValue& value) {
    const auto written = value.texts.empty() ? "" : text::lower(text::trim(value.texts.front()));
    const auto digits = written.starts_with("0x") ? written.substr(2) : written;
    return value.number != 0 || text::parse<std::uint64_t>(digits, 16).value_or(0) != 0;
}

}  // namespace

std::string vendors_key(bool is_wow) { return khronos_key("Vendors", is_wow); }

std::vector<Source> windows_sources(const os::WindowsSetup& windows) {
    std::vector<Source> sources;
    add_adapters(sources, windows.kernel_adapters, windows.is_wow);
    add_adapters(sources, windows.adapters, windows.is_wow);

    const bool is_32_bit = windows.is_wow || windows.folders.wow_system.empty();
    const auto layer =
        os::join(os::join(windows.mapping_layers, is_32_bit ? "x86" : "x64"), "OpenCLOn12.dll");
    if (!windows.mapping_layers.empty() && os::exists(layer)) {
        sources.push_back(
            {Source::Kind::library, Origin::package, layer, std::string(mapping_layers_package)});
    }

    for (const auto& value : windows.is_wow ? windows.wow_vendors : windows.vendors) {
        if (value.name.empty()) continue;
        sources.push_back(source_of(value, vendors_key(windows.is_wow), windows.folders));
        sources.back().is_switched_off = is_switched_off(value);
    }
    return sources;
}

std::vector<Source> windows_layer_sources(const os::WindowsSetup& windows) {
    auto values = windows.layers;
    std::erase_if(values, [](const auto& value) { return value.name.empty(); });
    std::ranges::stable_sort(values, {}, &os::RegistryValue::number);
    std::vector<Source> sources;
    for (const auto& value : values)
        sources.push_back(source_of(value, khronos_key("Layers", windows.is_wow), windows.folders));
    return sources;
}

}  // namespace anycl::discovery
