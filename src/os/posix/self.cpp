#include "os/self.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include "os/posix/errors.hpp"
#include "os/posix/per_system.hpp"

namespace anycl::os {

Environment current_environment() {
    std::vector<std::string> entries;
    for (char** entry = variables_of_process(); entry && *entry; ++entry)
        entries.emplace_back(*entry);
    return Environment(entries);
}

std::vector<std::string> program_arguments(int count, const char* const* arguments) {
    return {arguments, arguments + count};
}

std::uint32_t user_id() { return geteuid(); }

void set_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1);
}

std::int64_t process_id() { return getpid(); }

void on_fork_in_child(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

Outcome<std::string> read_input(std::size_t most) {
    std::string bytes;
    std::array<char, 1 << 16> block{};
    while (bytes.size() < most) {
        const auto count =
            read(STDIN_FILENO, block.data(), std::min(block.size(), most - bytes.size()));
        if (count == 0) break;
        if (count > 0) {
            bytes.append(block.data(), count);
        } else if (errno == EAGAIN) {
            // Another program that shares the descriptor has made it non-blocking.
            pollfd input{STDIN_FILENO, POLLIN, 0};
            poll(&input, 1, -1);
        } else if (errno != EINTR) {
            return {.error = "cannot be read: " + error_text()};
        }
    }
    return {std::move(bytes)};
}

void write_error(std::string_view text) {
    while (!text.empty()) {
        const auto written = write(STDERR_FILENO, text.data(), text.size());
        if (written < 0 && errno != EINTR) return;
        if (written > 0) text.remove_prefix(written);
    }
}

void write_output(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

bool is_terminal(Stream stream) {
    return isatty(stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO) != 0;
}

}  // namespace anycl::os
