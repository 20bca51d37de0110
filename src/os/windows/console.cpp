// The standard streams. A console gets UTF-16, and a file or pipe UTF-8.
#include <algorithm>
#include <cstdio>

#include "os/self.hpp"
#include "os/windows/win32.hpp"

namespace anycl::os {
namespace {

/// False if `stream` is no console.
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

}  // namespace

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
