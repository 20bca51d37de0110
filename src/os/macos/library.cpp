// What dyld says of this process. mach_o.hpp makes sense of it.
#include "os/library.hpp"

#include <array>

#include <dlfcn.h>
#include <libproc.h>
#include <mach-o/dyld.h>
#include <unistd.h>

#include "os/library_file.hpp"
#include "os/library_search.hpp"
#include "os/mach_o.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"

// The linker defines this in every module: the header of the file that holds this code.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] const mach_header_64 __dso_handle;

namespace anycl::os {
namespace {

mach_o::Processor own_processor() { return static_cast<mach_o::Processor>(__dso_handle.cputype); }

/// Returns an image's header and load commands, which are mapped in the shared cache too.
std::string_view start_of(const mach_header* header) {
    return {reinterpret_cast<const char*>(header), sizeof(mach_header_64) + header->sizeofcmds};
}

/// The program is not always the first image, since an inserted library may come before it.
const mach_header* program_header() {
    for (std::uint32_t i = 0; const mach_header* header = _dyld_get_image_header(i); ++i) {
        if (header->filetype == MH_EXECUTE) return header;
    }
    return nullptr;
}

}  // namespace

std::vector<Module> loaded_modules() {
    std::vector<Module> modules;
    for (std::uint32_t i = 0; i < _dyld_image_count(); ++i) {
        const mach_header* header = _dyld_get_image_header(i);
        // Another thread may unload a library meanwhile, which changes the later ones' numbers.
        const char* path = _dyld_get_image_name(i);
        if (!header || !path || header != _dyld_get_image_header(i)) continue;
        auto module = mach_o::mapped_module(start_of(header));
        if (header->filetype != MH_EXECUTE) module.path = path;
        modules.push_back(std::move(module));
    }
    return modules;
}

std::string own_module_path() {
    Dl_info own{};
    const std::string name = dladdr(&__dso_handle, &own) != 0 ? own.dli_fname : program_path();
    if (is_absolute(name)) return real_path(name);
    // dyld's name may be relative to a working directory that the program has left.
    std::array<char, PROC_PIDPATHINFO_MAXSIZE> mapped{};
    const auto address = reinterpret_cast<std::uintptr_t>(&__dso_handle);
    const int length = proc_regionfilename(getpid(), address, mapped.data(), mapped.size());
    return length > 0 ? mapped.data() : real_path(name);
}

LibraryFile inspect_library(const std::string& path) {
    // From macOS 11 on, the system's libraries are no files. dyld prefers its cache to a file.
    if (_dyld_shared_cache_contains_path(path.c_str())) return {.soname = file_name(path)};
    return mach_o::inspect(path, own_processor());
}

bool mentions_symbol(const std::string& path, const std::string& name) {
    return mach_o::mentions_symbol(path, own_processor(), name);
}

std::string_view multiarch_name() { return {}; }

LibrarySearch LibrarySearch::current() {
    const mach_header* program = program_header();
    // dyld ignores the variables and the program's own folder in a privileged process.
    if (is_privileged() || !program) return {.system_folders = {"/usr/lib"}};
    return mach_o::library_search(start_of(program), real_path(program_path()),
                                  current_environment());
}

}  // namespace anycl::os
