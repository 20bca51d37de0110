// System calls that are newer than glibc 2.17 and Linux 3.10, whose headers the portable builds
// use. A kernel that lacks one answers ENOSYS.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#if !defined(SYS_memfd_create) && defined(__x86_64__)
#define SYS_memfd_create 319
#elif !defined(SYS_memfd_create) && defined(__aarch64__)
#define SYS_memfd_create 279
#endif

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

namespace anycl::os {

/// Calls memfd_create() with MFD_CLOEXEC.
inline int create_memfd(const char* name) {
    constexpr unsigned close_on_exec = 1;
    return static_cast<int>(syscall(SYS_memfd_create, name, close_on_exec));
}

}  // namespace anycl::os
