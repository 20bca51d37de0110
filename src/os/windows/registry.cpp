#include "os/windows/registry.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// The registry's limit on a value's name, and its null.
constexpr DWORD longest_value_name = 16'383 + 1;

std::wstring with_variables_expanded(const std::wstring& text) {
    std::wstring expanded(ExpandEnvironmentStringsW(text.c_str(), nullptr, 0), L'\0');
    ExpandEnvironmentStringsW(text.c_str(), expanded.data(), static_cast<DWORD>(expanded.size()));
    return expanded;
}

}  // namespace

RegistryValue decode_value(std::string name, DWORD type, std::span<const std::byte> data) {
    using Type = RegistryValue::Type;
    RegistryValue value{std::move(name), Type::other};
    if (type == REG_DWORD && data.size() == sizeof value.number) {
        value.type = Type::number;
        std::memcpy(&value.number, data.data(), data.size());
    }
    if (type != REG_SZ && type != REG_EXPAND_SZ && type != REG_MULTI_SZ) {
        if (value.type == Type::other)
            value.number =
                std::ranges::any_of(data, [](std::byte part) { return part != std::byte{}; });
        return value;
    }

    std::wstring characters(data.size() / sizeof(wchar_t), L'\0');
    if (!characters.empty())
        std::memcpy(characters.data(), data.data(), characters.size() * sizeof(wchar_t));
    if (type == REG_EXPAND_SZ) characters = with_variables_expanded(characters);
    if (type == REG_MULTI_SZ) {
        value.type = Type::text_list;
        value.texts = text::split(to_utf8(characters), {"\0", 1});
    } else {
        value.type = Type::text;
        value.texts = {to_utf8(characters.substr(0, characters.find(L'\0')))};
    }
    return value;
}

std::string first_text(const std::optional<RegistryValue>& value) {
    return value && !value->texts.empty() ? value->texts.front() : std::string();
}

RegistryKey::RegistryKey(const wchar_t* path, REGSAM view) {
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, path, 0, KEY_QUERY_VALUE | view, &handle_) !=
        ERROR_SUCCESS)
        handle_ = nullptr;
}

RegistryKey::~RegistryKey() {
    if (handle_) RegCloseKey(handle_);
}

std::optional<RegistryValue> RegistryKey::value(const wchar_t* name) const {
    if (!handle_) return std::nullopt;
    DWORD type = 0;
    DWORD size = 512;
    std::vector<std::byte> data;
    LSTATUS status = ERROR_MORE_DATA;
    while (status == ERROR_MORE_DATA) {
        data.resize(size);
        status = RegQueryValueExW(handle_, name, nullptr, &type,
                                  reinterpret_cast<BYTE*>(data.data()), &size);
    }
    if (status != ERROR_SUCCESS) return std::nullopt;
    return decode_value(to_utf8(name), type, std::span(data).first(size));
}

RegistryValues RegistryKey::values() const {
    RegistryValues all;
    std::wstring name(handle_ ? longest_value_name : 0, L'\0');
    for (DWORD index = 0; handle_; ++index) {
        DWORD length = longest_value_name;
        if (RegEnumValueW(handle_, index, name.data(), &length, nullptr, nullptr, nullptr,
                          nullptr) != ERROR_SUCCESS)
            break;
        if (auto found = value(name.c_str())) all.push_back(std::move(*found));
    }
    return all;
}

}  // namespace anycl::os
