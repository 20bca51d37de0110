// These functions change the whole process, so only the probe helper may call them.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace anycl::os {

/// Keeps standard output for write_to_parent(), and sends what libraries print to standard error.
/// Turns core dumps off, as crashes are expected here.
void become_helper();

/// Writes to the helper's original standard output. It does nothing in a child that a library has
/// forked.
void write_to_parent(std::string_view bytes);

/// From now on, calls `observer` the first time that any library reads each variable with getenv().
/// Only on Linux is it ever called.
void watch_variables(void (*observer)(const char* name));

/// From now on, calls `observer` with errno whenever a library fails to open or make a file.
/// Only on Linux is it ever called.
void watch_files(void (*observer)(const char* path, int error));

/// Windows catches a crash in a library's initialiser, and merely fails the load. Called after a
/// failed load, this ends the helper as the crash would have.
void die_of_caught_crash();

/// Returns each signal's name, with a value that changes when its handler does.
std::map<std::string, std::uintptr_t> signal_handlers();

}  // namespace anycl::os
