// Reads a driver's dispatch table, which has no length field and may hold anything.
#pragma once

#include <string_view>
#include <vector>

#include "api/functions.hpp"
#include "dispatch/route.hpp"
#include "os/library.hpp"
#include "os/system.hpp"

namespace anycl::dispatch {

inline constexpr const char* icd_entry_point = "clIcdGetPlatformIDsKHR";

/// Returns whether the loader dispatches the function. On Windows that includes the Direct3D
/// functions, which are not exported.
constexpr bool is_served(const api::Function& function) {
    return function.exported || os::is_windows();
}

/// Returns whether the module is an OpenCL loader. The start of its file name decides, since wheels
/// add a hash to the end.
bool is_loader(const os::Module& module);

class TableReader {
public:
    /// `entry_point` is any function of the driver.
    TableReader(os::Library library, const void* entry_point);

    /// Returns the slots whose memory is readable, with null for the rest.
    static api::Slots copy(const void* table);

    /// Returns `address` if it is safe to call as the function `name`. If it points back into a
    /// loader, returns the driver's own export of that name. Otherwise returns null.
    void* validate(void* address, const char* name) const;

    /// Returns the function that the driver hands out or exports, if it is safe to call, or null.
    void* find(LookUp look_up, const char* name) const;

    /// Returns the slots that are both within the table and safe to call, with null for the rest.
    api::Slots validate_table(const api::Slots& raw, api::Version version,
                              std::string_view extensions, const Quirks& quirks) const;

private:
    bool leads_to_loader(const void* address, const char* name) const;

    os::Library library_;
    std::vector<os::Module> modules_;
    const os::Module* driver_;
};

}  // namespace anycl::dispatch
