// Simulates macOS's dynamic linker, dyld. Other modules reach it through binary.hpp:
//
//     resolve(program, {.environment = ..., .root = ...})
//     resolve(driver, {.host = program, .machine = "x86-64"})   // dlopen; the host is optional
//
// A module's name is the install name that its user gives, so Apple's OpenCL is the module
// /System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL, found by `shared_cache`. A file
// without the process's architecture is an `unusable_library`, and its defect reads "is for
// aarch64, not x86-64". Symbols keep their leading underscore in a Graph, as in dyld's messages,
// and lose it in an Interface. On a host that is no Mac, absolute paths need Process::root.
#pragma once

#include "binary/file_system.hpp"
#include "binary/macho_file.hpp"

namespace anycl::binary {

using MachoFileCache = FileCache<MachoFile, read_macho, std::string>;

/// The libraries of a process, before any symbol is looked at.
struct MachoImage {
    Graph graph;
    /// For each module, its parsed file, or null if it is missing, unusable or not looked at.
    std::vector<const MachoFile*> files;
    /// For each module, the modules of its file's `libraries`.
    std::vector<std::vector<std::size_t>> libraries;
    /// The modules from this one on are loaded at the first call of a lazy library.
    std::size_t first_lazy = SIZE_MAX;
};

/// Resolves `target`, which is a path or, with `by_name`, what the host passes to dlopen. Throws
/// BadFile.
Graph resolve_macho(const std::string& target, bool by_name, const Process& process);

/// Adds the missing symbols to the image's graph.
void bind_macho_symbols(MachoImage& image, const Process& process, MachoFileCache& file_cache);

/// Returns the Python or the application in whose folders a library lies, or an empty string.
std::string host_of_macho_library(const std::string& path, const Process& process);

/// Adds each module's minimum system to the graph, and warns of those that are too new.
void check_macos_versions(MachoImage& image, const Process& process);

}  // namespace anycl::binary
