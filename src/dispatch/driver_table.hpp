// Reading a driver's dispatch table, which has no length field and may hold anything.
#pragma once

#include <string_view>
#include <vector>

#include "api/functions.hpp"
#include "dispatch/quirks.hpp"
#include "os/library.hpp"
#include "os/system.hpp"

namespace anycl::dispatch {

/// On Windows, the Direct3D functions are too: through the table, and by look-up.
constexpr bool is_served(const api::Function& function) {
    return function.exported || os::is_windows();
}

/// By its file name, which wheels keep the start of.
bool is_loader(const os::Module& module);

class TableReader {
public:
    /// `entry_point` is any function of the driver.
    TableReader(os::Library library, const void* entry_point);

    /// The slots that can be read, and null past them.
    static api::Slots copy(const void* table);

    /// `address`, if it is safe to call as the function `name`. For a pointer that leads back into
    /// a loader, the driver's export of that name, if it has one. Else null.
    void* vet(void* address, const char* name) const;

    /// The slots that are both within the table and safe to call.
    api::Slots vet_table(const api::Slots& raw, api::Version version, std::string_view extensions,
                         const Quirks& quirks) const;

private:
    bool leads_to_loader(const void* address, const char* name) const;

    os::Library library_;
    std::vector<os::Module> modules_;
    const os::Module* driver_;
};

}  // namespace anycl::dispatch
