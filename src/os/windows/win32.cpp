#include "os/windows/win32.hpp"

#include <algorithm>
#include <array>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::os {

std::wstring to_utf16(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const int size = static_cast<int>(text.size());
    if (size > 0)
        wide.resize(MultiByteToWideChar(CP_UTF8, 0, std::to_address(text.begin()), size,
                                        wide.data(), size));
    return wide;
}

std::string to_utf8(std::wstring_view text) {
    std::string narrow(3 * text.size(), '\0');
    const int size = static_cast<int>(text.size());
    if (size > 0) {
        narrow.resize(WideCharToMultiByte(CP_UTF8, 0, std::to_address(text.begin()), size,
                                          narrow.data(), 3 * size, nullptr, nullptr));
    }
    return narrow;
}

std::wstring to_native_path(const std::string& path) {
    const auto given = to_utf16(path);
    // The prefix turns off all normalising, so that comes first.
    auto full = fetch_text([&given](wchar_t* buffer, DWORD capacity) {
        return GetFullPathNameW(given.c_str(), capacity, buffer, nullptr);
    });
    // A folder must leave room for a name of 12 characters.
    if (full.size() < MAX_PATH - 12 || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)"))
        return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string from_native_path(std::wstring_view path) { return without_long_prefix(to_utf8(path)); }

std::string error_text(DWORD code) {
    std::array<wchar_t, 512> buffer{};
    const auto format = [&](DWORD language) {
        return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                  FORMAT_MESSAGE_MAX_WIDTH_MASK,
                              nullptr, code, language, buffer.data(),
                              static_cast<DWORD>(buffer.size()), nullptr);
    };
    if (format(MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US)) == 0) format(0);
    auto words = text::replace_all(text::trim(to_utf8(buffer.data())), "%1", "the file");
    if (words.ends_with('.')) words.pop_back();
    return words.empty() ? text::concat("error ", code)
                         : text::concat(words, " (error ", code, ')');
}

std::string module_path(HMODULE module) {
    return from_native_path(fetch_text([module](wchar_t* buffer, DWORD capacity) {
        return GetModuleFileNameW(module, buffer, capacity);
    }));
}

std::string system_folder() { return to_utf8(fetch_text(GetSystemDirectoryW)); }

bool write_all(HANDLE file, std::string_view bytes) {
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto size = static_cast<DWORD>(std::min<std::size_t>(bytes.size(), 1 << 24));
        if (!WriteFile(file, bytes.data(), size, &written, nullptr) || written == 0) return false;
    }
    return true;
}

}  // namespace anycl::os
