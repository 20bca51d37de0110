// Simulates glibc's dynamic linker: first the libraries are loaded, then their symbols are bound.
#pragma once

#include "binary/elf_file.hpp"
#include "binary/file_system.hpp"

namespace anycl::binary {

using ElfFileCache = FileCache<ElfFile, read_elf>;

/// The libraries of a process, before any symbol is looked at.
struct ElfImage {
    Graph graph;
    /// For each module, its parsed file, or null if it is missing or unusable.
    std::vector<const ElfFile*> files;
    /// The C library's files, which any host is sure to have loaded. They serve a library without a
    /// host.
    std::vector<const ElfFile*> c_library;
};

/// Resolves `target`, which is a path or, with `by_name`, what the host passes to dlopen. Throws
/// BadFile.
Graph resolve_elf(const std::string& target, bool by_name, const Process& process);

/// Adds the missing versions and symbols to the image's graph.
void bind_elf_symbols(ElfImage& image, const Process& process, ElfFileCache& file_cache);

}  // namespace anycl::binary
