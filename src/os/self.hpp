// The running process.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/files.hpp"

namespace anycl::os {

Environment current_environment();
/// Sets a variable for the libraries in this process. No other thread may read one meanwhile.
void set_variable(const std::string& name, const std::string& value);

/// Returns main()'s arguments in UTF-8. Windows has passed them through a code page, so there they
/// are read anew.
std::vector<std::string> program_arguments(int count, const char* const* arguments);

/// Returns whether the process has rights that its caller lacks: setuid, setgid or file
/// capabilities.
bool is_privileged();

/// Returns the effective user id. On Windows it is a hash of the user's SID, or 0 for the system
/// and administrators.
std::uint32_t user_id();
std::int64_t process_id();

/// Returns the program's path as it was started. Links stay unresolved, as a virtual environment's
/// python is a link.
std::string program_path();

/// Returns an id that changes with every boot, and so with every kernel module that a reboot
/// brings.
std::string boot_id();

/// Calls `handler` in each child that fork() makes from now on.
void on_fork_in_child(void (*handler)());

/// Has the main thread call `handler` as it ends the process, before any library's destructors.
/// There is one handler. Returns false on other threads, and on systems whose exit first stops all
/// other threads.
bool before_exit(void (*handler)());

/// Reads standard input up to its end, or its first `most` bytes. They come unchanged, except that
/// what is typed into a Windows console becomes UTF-8. An error completes a sentence that starts
/// with "standard input".
Outcome<std::string> read_input(std::size_t most);

/// Writes to the standard error stream, unbuffered.
void write_error(std::string_view text);

/// Writes UTF-8 to C's stdout, or to the Windows console behind it, whatever its code page.
void write_output(std::string_view text);

enum class Stream { output, error };
/// Returns whether the stream is a terminal that takes escape sequences. A Windows console is
/// switched to that mode.
bool is_terminal(Stream stream);

/// Returns how many of the `size` bytes at `address` can be read without a fault.
std::size_t readable_size(const void* address, std::size_t size);

}  // namespace anycl::os
