// <windows.h>, and what every caller of it needs: UTF-16, handles, and errors in words.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <windows.h>

namespace anycl::os {

/// These turn what is not valid in one encoding into U+FFFD in the other.
std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// Returns a path for the wide functions: absolute, and with the \\?\ prefix if its length needs
/// that.
std::wstring to_native_path(const std::string& path);
/// Converts a path from the wide functions, and drops that prefix.
std::string from_native_path(std::wstring_view path);

/// Returns the system's message, in English if possible, and the code: "Access is denied (error
/// 5)".
std::string error_text(DWORD code = GetLastError());

/// Returns the text of `get(buffer, capacity)`, which behaves as most of Windows does: it returns
/// the length if the text fits, at least the capacity if not, and 0 for a failure.
template <typename Get>
std::wstring fetch_text(Get get) {
    constexpr std::size_t beyond_any_path = 1 << 17;
    for (std::wstring text(MAX_PATH, L'\0'); text.size() < beyond_any_path;
         text.resize(2 * text.size())) {
        const std::size_t length = get(text.data(), static_cast<DWORD>(text.size()));
        if (length < text.size()) return text.substr(0, length);
    }
    return {};
}

/// Returns the file of a loaded module, or of the program if `module` is null.
std::string module_path(HMODULE module);

/// Returns the path of System32, under which name a 32-bit process sees SysWOW64.
std::string system_folder();

/// Owns a kernel handle. INVALID_HANDLE_VALUE becomes null.
class Handle {
public:
    Handle() = default;
    explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
    Handle(Handle&& other) noexcept : handle_(other.release()) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Handle() {
        if (handle_) CloseHandle(handle_);
    }

    explicit operator bool() const { return handle_ != nullptr; }
    HANDLE get() const { return handle_; }
    HANDLE release() { return std::exchange(handle_, nullptr); }
    /// Returns the address at which a function stores a new handle.
    HANDLE* receive() { return &handle_; }

private:
    HANDLE handle_ = nullptr;
};

/// Returns false if not all bytes could be written. GetLastError() then says why.
bool write_all(HANDLE file, std::string_view bytes);

/// While the object lives, a bad image or an empty drive gives this thread an error, and opens no
/// dialog box.
class NoDialogs {
public:
    NoDialogs() {
        SetThreadErrorMode(before_ | SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, nullptr);
    }
    ~NoDialogs() {
        const DWORD error = GetLastError();
        SetThreadErrorMode(before_, nullptr);
        SetLastError(error);
    }
    NoDialogs(const NoDialogs&) = delete;
    NoDialogs& operator=(const NoDialogs&) = delete;

private:
    DWORD before_ = GetThreadErrorMode();
};

}  // namespace anycl::os
