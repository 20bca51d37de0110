// What the code in posix/ needs and POSIX does not offer. Each system implements these functions in
// its own folder, as it does those of hidden_process.hpp and supervisor.hpp.
#pragma once

#include <array>
#include <csignal>
#include <cstddef>
#include <string>

#include "os/process.hpp"

namespace anycl::os {

// No program that this process starts inherits these descriptors. On failure, errno is set.
bool make_pipe(std::array<int, 2>& ends);
bool make_socket_pair(std::array<int, 2>& ends);

/// Has the kernel kill this process when its parent ends, if the system can.
void die_with_parent();

/// Waits at most that long for one of the `held` signals, which must be blocked, and takes it.
/// Returns it, or 0 if none came or it came from the terminal.
int wait_for_sent_signal(const sigset_t& held, Seconds longest);

/// Returns `environ`.
char**& variables_of_process();

bool is_mounted_noexec(const std::string& path);

/// Removes a file or a whole folder, and follows no link. It allocates nothing, so a signal handler
/// or a hidden process may call it.
void remove_tree(int parent_folder, const char* name);

/// Returns a text that others cannot guess, or an empty one if the system has no source for it.
std::string random_text();

/// Sets the default stack size of new threads, which libc takes from RLIMIT_STACK only at start-up.
void set_stack_of_new_threads(std::size_t size);

}  // namespace anycl::os
