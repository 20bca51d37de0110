// Interposes libc's functions that open or create a file, for every library in the probe helper.
//
// The functions get libc's names through assembler labels, since its headers define some of those
// names inline, and redirect others to their 64-bit variants.
#include <cerrno>
#include <cstdarg>

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>

#include "os/helper.hpp"

namespace anycl::os {
namespace {

void (*file_observer)(const char* path, int error) = nullptr;

bool has_failed(int result) { return result < 0; }
bool has_failed(const void* result) { return result == nullptr; }

template <typename Result>
Result noted(const char* path, Result result) {
    const int error = errno;
    if (file_observer && path && has_failed(result) && error != EEXIST && error != EFAULT)
        file_observer(path, error);
    errno = error;
    return result;
}

bool takes_mode(int flags) { return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE; }

}  // namespace

// Each of libc's functions is looked up at the start, since the standalone command opens files in a
// signal handler, where dlsym() is not safe. A library's constructor may call one even earlier.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists of parameters.
#define ANYCL_WATCH(Result, name, parameters, ...)                                  \
    static void* const next_##name = dlsym(RTLD_NEXT, #name);                       \
    [[gnu::visibility("default")]] Result watched_##name parameters __asm__(#name); \
    Result watched_##name parameters {                                              \
        const auto next = reinterpret_cast<Result(*) parameters>(                   \
            next_##name ? next_##name : dlsym(RTLD_NEXT, #name));                   \
        __VA_ARGS__;                                                                \
    }
#define ANYCL_FORWARD(Result, name, parameters, arguments) \
    ANYCL_WATCH(Result, name, parameters, return noted(path, next arguments))
#define ANYCL_FORWARD_WITH_MODE(name, parameters, ...)                                \
    ANYCL_WATCH(int, name, parameters, va_list rest; va_start(rest, flags);           \
                const unsigned mode = takes_mode(flags) ? va_arg(rest, unsigned) : 0; \
                va_end(rest); return noted(path, next(__VA_ARGS__, mode)))
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(modernize-avoid-variadic-functions): these must be declared as libc declares them.
ANYCL_FORWARD_WITH_MODE(open, (const char* path, int flags, ...), path, flags)
ANYCL_FORWARD_WITH_MODE(open64, (const char* path, int flags, ...), path, flags)
ANYCL_FORWARD_WITH_MODE(openat, (int at, const char* path, int flags, ...), at, path, flags)
ANYCL_FORWARD_WITH_MODE(openat64, (int at, const char* path, int flags, ...), at, path, flags)
// NOLINTEND(modernize-avoid-variadic-functions)
ANYCL_FORWARD(int, __open_2, (const char* path, int flags), (path, flags))
ANYCL_FORWARD(int, __open64_2, (const char* path, int flags), (path, flags))
ANYCL_FORWARD(void*, fopen, (const char* path, const char* mode), (path, mode))
ANYCL_FORWARD(void*, fopen64, (const char* path, const char* mode), (path, mode))
ANYCL_FORWARD(void*, opendir, (const char* path), (path))
ANYCL_FORWARD(int, mkdir, (const char* path, unsigned mode), (path, mode))
ANYCL_FORWARD(char*, mkdtemp, (char* path), (path))
ANYCL_FORWARD(int, mkstemp, (char* path), (path))
ANYCL_FORWARD(int, mkstemp64, (char* path), (path))
ANYCL_FORWARD(int, mkstemps, (char* path, int suffix), (path, suffix))
ANYCL_FORWARD(int, mkostemp, (char* path, int flags), (path, flags))
ANYCL_FORWARD(int, mkostemps, (char* path, int suffix, int flags), (path, suffix, flags))

#undef ANYCL_WATCH
#undef ANYCL_FORWARD
#undef ANYCL_FORWARD_WITH_MODE

void watch_files(void (*observer)(const char* path, int error)) { file_observer = observer; }

}  // namespace anycl::os
