// Lets the tests run PyPI's PoCL 3.0 on a processor that its LLVM calls "generic", a name for which
// Clang builds nothing. That PoCL has no setting for the name and links LLVM statically, so this
// library, preloaded, changes the name as PoCL copies it.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)

#include <dlfcn.h>
#include <string.h>

static int is_in_function(const void* address, const char* name) {
    Dl_info info;
    return dladdr(address, &info) && info.dli_sname && strcmp(info.dli_sname, name) == 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
char* strncpy(char* target, const char* source, size_t size) {
    // The name must fit the same space, and match the built-in library that PoCL picks by features.
    if (size == strlen("generic") && strncmp(source, "generic", size) == 0 &&
        is_in_function(__builtin_return_address(0), "pocl_get_llvm_cpu_name"))
        source = __builtin_cpu_supports("avx512f") ? "skx" : "haswell";
    stpncpy(target, source, size);
    return target;
}
