// Small real binaries, built on the spot.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/sandbox.hpp"

namespace anycl::test {

using Names = std::vector<std::string>;

/// Builds an ELF library whose soname is its file name.
std::string elf_library(const Sandbox& box, std::string_view path, std::string_view source,
                        Names flags = {});
/// Builds a program that calls `int f(void)` and exits with its result.
std::string elf_program(const Sandbox& box, std::string_view path, Names flags);
/// Writes a version script with this text, and returns the linker's flag for it.
std::string version_script(const Sandbox& box, std::string_view script);

/// A DLL or program, built by MinGW without a C runtime.
struct Pe {
    struct Import {
        std::string dll;
        /// The symbols, as in a .def file: "name", or "name @7 NONAME".
        Names symbols;
    };

    /// The exports, as in a .def file, which also allows "name=other.name".
    Names exports;
    std::vector<Import> imports;
    int bits = 64;
    std::string manifest;
    /// More C source.
    std::string source;
    /// The DLLs among the imports that are loaded at their first call. GNU ld does not list them in
    /// the header, so LLVM's linker is used.
    Names delayed;

    /// A path that ends in .exe makes a program.
    std::string build(const Sandbox& box, std::string_view path) const;
};

/// Returns a version 6 API set schema in which `host` implements `set`, except that `importer` gets
/// `special`.
std::string api_set_schema(std::string_view set, std::string_view host, std::string_view importer,
                           std::string_view special);
/// Returns C source that puts `bytes` into a section.
std::string section_source(std::string_view section, std::string_view bytes);

/// Returns an ld.so.cache for x86-64 with these paths, each under its file name.
std::string library_cache(const Names& paths);

/// Returns `value` in `size` bytes, lowest first.
std::string little_endian(std::uint64_t value, std::size_t size = 4);

}  // namespace anycl::test
