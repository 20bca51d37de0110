// Reads Windows' registry.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include <windows.h>

#include "os/windows_setup.hpp"

namespace anycl::os {

/// Stored text need not end in a null, and a number may have any size. Neither is trusted.
RegistryValue decode_value(std::string name, DWORD type, std::span<const std::byte> data);

/// Returns the first text of a value, or an empty string.
std::string first_text(const std::optional<RegistryValue>& value);

/// A key that is open for reading. One that is absent has no values.
class RegistryKey {
public:
    /// Opens a key below HKEY_LOCAL_MACHINE. `view` may be KEY_WOW64_32KEY or KEY_WOW64_64KEY.
    explicit RegistryKey(const wchar_t* path, REGSAM view = 0);
    /// Takes ownership of the handle, which may be null.
    explicit RegistryKey(HKEY handle) : handle_(handle) {}
    ~RegistryKey();
    RegistryKey(const RegistryKey&) = delete;
    RegistryKey& operator=(const RegistryKey&) = delete;

    std::optional<RegistryValue> value(const wchar_t* name) const;
    RegistryValues values() const;

private:
    HKEY handle_ = nullptr;
};

}  // namespace anycl::os
