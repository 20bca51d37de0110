// What the code in posix/ needs and POSIX does not offer. Each system implements these functions in
// its own folder, as it does those of exec_limits.hpp, hidden_process.hpp and supervisor.hpp.
#pragma once

#include <cstddef>
#include <string>

namespace anycl::os {

bool is_mounted_noexec(const std::string& path);

/// Removes a file or a whole folder, and follows no link. It allocates nothing, so a signal handler
/// or a hidden process may call it.
void remove_tree(int parent_folder, const char* name);

/// Returns a text that others cannot guess, or an empty one if the system has no source for it.
std::string random_text();

/// Sets the default stack size of new threads, which libc takes from RLIMIT_STACK only at start-up.
void set_stack_of_new_threads(std::size_t size);

}  // namespace anycl::os
