// Inside the mock driver: what it needs of the operating system.
#pragma once

#include <span>
#include <string>

namespace anycl::mock {

/// Returns a read-only copy of the slots that ends at a guard page.
const void* guarded_copy(std::span<void* const> slots);

/// Ends the process with SIGSEGV or SIGABRT.
[[noreturn]] void die_of(int signal);

void set_variable(const std::string& name);

}  // namespace anycl::mock
