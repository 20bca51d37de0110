#include "dispatch/driver_table.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "os/self.hpp"
#include "text/strings.hpp"

namespace anycl::dispatch {

bool is_loader(const os::Module& module) {
    const auto name = os::folded(os::file_name(module.path));
    return name.starts_with("libOpenCL") || name == "opencl.dll";
}

TableReader::TableReader(os::Library library, const void* entry_point)
    : library_(library),
      modules_(os::loaded_modules()),
      driver_(os::module_of(modules_, entry_point)) {}

api::Slots TableReader::copy(const void* table) {
    api::Slots slots{};
    const auto count = os::readable_size(table, sizeof slots) / sizeof(void*);
    // Reading past the table's end is the point, so AddressSanitizer must not look.
    const auto read = [&](std::size_t slot) __attribute__((no_sanitize_address)) {
        return static_cast<void* const volatile*>(table)[slot];
    };
    for (std::size_t slot = 0; slot < count; ++slot) slots[slot] = read(slot);
    return slots;
}

/// A driver that exports a function under its public name gets the loader's function of that name
/// in its own table, from the dynamic linker. Calling it would recurse for ever.
bool TableReader::leads_to_loader(const void* address, const char* name) const {
    const os::Module* owner = os::module_of(modules_, address);
    if (!owner || owner == driver_) return false;
    // If a program is not position-independent, its PLT stub is the address of the function.
    return address == os::global_symbol(name) || is_loader(*owner);
}

void* TableReader::validate(void* address, const char* name) const {
    if (!address) return nullptr;
    if (leads_to_loader(address, name)) {
        address = library_.symbol(name);
        if (!address || leads_to_loader(address, name)) return nullptr;
    }
    // Code outside every library is a thunk that the driver has made, or junk.
    const os::Module* owner = os::module_of(modules_, address);
    const bool is_code = owner ? owner->holds_code(address) : os::readable_size(address, 1) == 1;
    return is_code ? address : nullptr;
}

void* TableReader::find(LookUp look_up, const char* name) const {
    void* function = validate(look_up(name), name);
    return function ? function : validate(library_.symbol(name), name);
}

api::Slots TableReader::validate_table(const api::Slots& raw, api::Version version,
                                       std::string_view extensions, const Quirks& quirks) const {
    const auto length = std::max(api::guaranteed_slots(version), quirks.slots);
    api::Slots slots{};
    for (const api::Function& function : api::functions) {
        if (!is_served(function) || text::has_word(quirks.broken, function.name)) continue;
        const auto slot = api::slot_of(function);
        void* address = validate(raw[slot], function.name);
        const bool advertised =
            function.since <= version && text::has_word(extensions, function.extension);
        // Past a table's end may lie other functions' addresses. Only a name proves such a slot
        // real.
        if (address && (slot < length || advertised || address == library_.symbol(function.name))) {
            slots[slot] = address;
        }
    }
    return slots;
}

}  // namespace anycl::dispatch
