// The standard streams. A console gets UTF-16, and a file or pipe UTF-8.
#include <algorithm>
#include <array>
#include <cstdio>

#include "os/self.hpp"
#include "os/windows/win32.hpp"

namespace anycl::os {
namespace {

/// Returns false if `stream` is not a console.
bool write_to_console(HANDLE stream, std::string_view text) {
    if (DWORD mode = 0; !GetConsoleMode(stream, &mode)) return false;
    const auto wide = to_utf16(text);
    DWORD written = 0;
    for (std::size_t done = 0; done < wide.size(); done += written) {
        auto size = static_cast<DWORD>(std::min<std::size_t>(wide.size() - done, 8192));
        if (size > 1 && IS_HIGH_SURROGATE(wide[done + size - 1])) --size;
        if (!WriteConsoleW(stream, &wide[done], size, &written, nullptr) || written == 0) break;
    }
    return true;
}

/// Reads up to a Ctrl-Z, which is how a person ends the input.
std::string read_console(HANDLE console, std::size_t most) {
    std::wstring wide;
    std::array<wchar_t, 4096> block{};
    DWORD count = 0;
    while (wide.size() < most &&
           ReadConsoleW(console, block.data(), static_cast<DWORD>(block.size()), &count, nullptr) &&
           count > 0) {
        const std::wstring_view typed(block.data(), count);
        const auto end = typed.find(L'\x1a');
        wide += typed.substr(0, end);
        if (end != std::wstring_view::npos) break;
    }
    return to_utf8(wide).substr(0, most);
}

}  // namespace

Outcome<std::string> read_input(std::size_t most) {
    HANDLE stream = GetStdHandle(STD_INPUT_HANDLE);
    if (DWORD mode = 0; GetConsoleMode(stream, &mode)) return {read_console(stream, most)};
    // This avoids C's stdin, whose text mode would damage UTF-16 and stop at a Ctrl-Z.
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (bytes.size() < most) {
        const auto size = static_cast<DWORD>(std::min(block.size(), most - bytes.size()));
        DWORD count = 0;
        if (!ReadFile(stream, block.data(), size, &count, nullptr) &&
            GetLastError() != ERROR_BROKEN_PIPE)
            return {.error = "cannot be read: " + error_text()};
        if (count == 0) break;
        bytes.append(block.data(), count);
    }
    return {std::move(bytes)};
}

void write_error(std::string_view text) {
    HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    if (!write_to_console(stream, text)) write_all(stream, text);
}

void write_output(std::string_view text) {
    if (!write_to_console(GetStdHandle(STD_OUTPUT_HANDLE), text))
        std::fwrite(text.data(), 1, text.size(), stdout);
}

bool is_terminal(Stream stream) {
    HANDLE console = GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

}  // namespace anycl::os
