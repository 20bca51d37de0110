// Display adapters as Device Manager shows them.
#include "os/windows/adapters.hpp"

#include <array>

#include <cfgmgr32.h>

#include "os/windows/registry.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

constexpr const wchar_t* display_class = L"{4d36e968-e325-11ce-bfc1-08002be10318}";
constexpr std::string_view software_component_class = "{5c4c3332-344d-483c-8739-259e934c9cc8}";

/// Returns the display adapters' instance ids, each ended by a null.
std::wstring present_display_ids() {
    constexpr ULONG filter = CM_GETIDLIST_FILTER_CLASS | CM_GETIDLIST_FILTER_PRESENT;
    std::wstring ids;
    // A device may arrive between the two calls.
    CONFIGRET result = CR_BUFFER_SMALL;
    while (result == CR_BUFFER_SMALL) {
        ULONG length = 0;
        if (CM_Get_Device_ID_List_SizeW(&length, display_class, filter) != CR_SUCCESS ||
            length == 0)
            return {};
        ids.assign(length, L'\0');
        result = CM_Get_Device_ID_ListW(display_class, ids.data(), length, filter);
    }
    return result == CR_SUCCESS ? ids : std::wstring();
}

RegistryValue property_of(DEVINST device, ULONG property) {
    std::array<std::byte, 1024> data{};
    ULONG type = 0;
    auto size = static_cast<ULONG>(data.size());
    if (CM_Get_DevNode_Registry_PropertyW(device, property, &type, data.data(), &size, 0) !=
        CR_SUCCESS)
        return {};
    return decode_value("", type, std::span(data).first(size));
}

/// Opens the device's software key, which an INF file calls HKR.
RegistryKey software_key_of(DEVINST device) {
    HKEY key = nullptr;
    const CONFIGRET result = CM_Open_DevNode_Key(
        device, KEY_QUERY_VALUE, 0, RegDisposition_OpenExisting, &key, CM_REGISTRY_SOFTWARE);
    return RegistryKey(result == CR_SUCCESS ? key : nullptr);
}

void add_drivers_of(DEVINST device, RegistryValues& drivers) {
    const auto key = software_key_of(device);
    for (const wchar_t* name : driver_value_names) {
        if (auto value = key.value(name)) drivers.push_back(std::move(*value));
    }
}

struct DeviceState {
    ULONG problem = 0;
    bool needs_restart = false;
};

DeviceState state_of(DEVINST device) {
    ULONG status = 0;
    ULONG problem = 0;
    if (CM_Get_DevNode_Status(&status, &problem, device, 0) != CR_SUCCESS) return {};
    if ((status & DN_HAS_PROBLEM) == 0) problem = 0;
    return {problem, problem == CM_PROB_NEED_RESTART || (status & DN_NEED_RESTART) != 0};
}

RegistryValues component_drivers_of(DEVINST adapter) {
    RegistryValues drivers;
    DEVINST child = 0;
    for (CONFIGRET result = CM_Get_Child(&child, adapter, 0); result == CR_SUCCESS;
         result = CM_Get_Sibling(&child, child, 0)) {
        // The class comes as text, not as a GUID.
        const auto kind = text::lower(first_text(property_of(child, CM_DRP_CLASSGUID)));
        if (kind == software_component_class && !state_of(child).needs_restart)
            add_drivers_of(child, drivers);
    }
    return drivers;
}

DisplayAdapter describe_adapter(DEVINST device, std::string instance) {
    const auto state = state_of(device);
    DisplayAdapter adapter{.name = first_text(property_of(device, CM_DRP_DEVICEDESC)),
                           .version = first_text(software_key_of(device).value(L"DriverVersion")),
                           .component_drivers = component_drivers_of(device),
                           .instance = std::move(instance),
                           .bus = property_of(device, CM_DRP_BUSNUMBER).number,
                           .slot = property_of(device, CM_DRP_ADDRESS).number,
                           .service = first_text(property_of(device, CM_DRP_SERVICE)),
                           .problem = state.problem,
                           .needs_restart = state.needs_restart};
    add_drivers_of(device, adapter.drivers);
    return adapter;
}

}  // namespace

std::vector<DisplayAdapter> present_adapters() {
    std::vector<DisplayAdapter> adapters;
    for (const auto& instance : text::split(to_utf8(present_display_ids()), {"\0", 1})) {
        DEVINST device = 0;
        auto id = to_utf16(instance);
        if (CM_Locate_DevNodeW(&device, id.data(), CM_LOCATE_DEVNODE_NORMAL) == CR_SUCCESS)
            adapters.push_back(describe_adapter(device, instance));
    }
    return adapters;
}

}  // namespace anycl::os
