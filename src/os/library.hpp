// Shared libraries in this process.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"

namespace anycl::os {

/// A loaded library. It is never unloaded: drivers leave threads and exit handlers behind.
class Library {
public:
    enum class Scope { local, global };

    /// Loads a library with lazy binding, so that an unused undefined symbol does no harm. Windows
    /// has no scopes, and there nothing comes from the working directory and no dialog box opens.
    static Outcome<Library> open(const std::string& path, Scope scope = Scope::local);

    /// Returns a symbol's address, or null. On Linux the library's dependencies are searched too.
    void* symbol(const char* name) const;

    bool operator==(const Library&) const = default;

private:
    void* handle_ = nullptr;
};

/// Returns the address that a name binds to in the program's global scope, or null.
void* global_symbol(const char* name);

/// The program or one of its libraries, as mapped.
struct Module {
    struct Segment {
        std::uintptr_t begin = 0;
        std::uintptr_t end = 0;
        bool executable = false;
    };

    /// The library's path, or empty for the program itself.
    std::string path;
    std::vector<Segment> segments;
    /// What was added to the addresses in the file. On Windows, it is the start of the image.
    std::uintptr_t base = 0;

    bool holds(const void* address) const;
    bool holds_code(const void* address) const;
};

std::vector<Module> loaded_modules();

/// Returns the module that holds `address`, or null.
const Module* module_of(const std::vector<Module>& modules, const void* address);

/// Makes a module's own uses of its functions whose names start with `prefix` reach those
/// functions. ELF binds them to the first definition in the process. Only Linux needs and has this.
void bind_to_own_functions(const Module& module, std::string_view prefix);

/// Returns the real path of the program or library that this code is linked into.
std::string own_module_path();

/// Returns the return addresses on this thread's stack, innermost first.
std::vector<const void*> callers(std::size_t most = 256);

/// Returns whether code of the library at `path` is among this thread's callers.
bool is_called_from(const std::string& path);

}  // namespace anycl::os
