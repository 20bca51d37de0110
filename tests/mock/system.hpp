// Inside the mock driver: what it needs of the operating system.
#pragma once

#include <span>
#include <string>

namespace anycl::mock {

/// A read-only copy that ends at an unreadable page.
const void* guarded_copy(std::span<void* const> slots);

/// For SIGSEGV or SIGABRT.
[[noreturn]] void die_of(int signal);

void set_variable(const std::string& name);

}  // namespace anycl::mock
