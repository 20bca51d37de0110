// glibc's linker on paper: first the libraries are loaded, then their symbols are bound.
#pragma once

#include "binary/disk.hpp"
#include "binary/elf_file.hpp"

namespace anycl::binary {

using ElfShelf = Shelf<ElfFile, read_elf>;

/// The libraries of a process, before any symbol is looked at.
struct ElfImage {
    Graph graph;
    /// By module. Null for one that is missing or unusable.
    std::vector<const ElfFile*> files;
    /// What any host is sure to have loaded, for a library that has no host.
    std::vector<const ElfFile*> c_library;
};

/// `target` is a path, or, with `by_name`, what the host passes to dlopen. Throws BadFile.
Graph resolve_elf(const std::string& target, bool by_name, const Process& process);

/// Adds the missing versions and symbols to the image's graph.
void bind_elf_symbols(ElfImage& image, const Process& process, ElfShelf& shelf);

}  // namespace anycl::binary
