// Small Mach-O files: linked by LLVM without an SDK, or written out where its linker cannot help.
#pragma once

#include "binary/fixtures.hpp"

namespace anycl::test {

struct Macho {
    /// The functions that are defined and used, as C spells them. An import is bound at load
    /// time, unless it ends in "()" and so is only called, or in "?" and so is weak.
    Names exports;
    Names imports;
    /// More arguments of the linker, such as libraries. They override the defaults.
    Names flags;
    std::string arch = "arm64";

    /// A path that ends in .dylib makes a library whose install name is @rpath/NAME, one in .so
    /// makes a bundle, and any other a program.
    std::string build(const Sandbox& box, std::string_view path) const;
};

/// Writes a text stub, as an SDK has them, with which to link a library that has no file here.
std::string system_stub(const Sandbox& box, std::string_view install_name, const Names& exports);

/// A 64-bit file for aarch64 that has only load commands and their tables.
class MachoBytes {
public:
    enum Type : std::uint32_t { program = 2, library = 6 };
    explicit MachoBytes(Type type = library) : type_(type) {}

    MachoBytes& command(std::uint32_t kind, std::string body);
    /// Adds LC_LOAD_DYLIB or one of its kin.
    MachoBytes& needs(std::string_view name, std::uint32_t kind = 0xC);
    /// Adds a command that holds one string, such as LC_RPATH.
    MachoBytes& text(std::uint32_t kind, std::string_view value);
    /// Adds a command that holds one table.
    MachoBytes& table(std::uint32_t kind, std::string_view bytes);
    MachoBytes& binds(std::string_view opcodes);
    MachoBytes& exports(std::string_view trie) { return table(0x80000033, trie); }
    /// Adds chained fixups with one import, in the format 1, 2 or 3.
    MachoBytes& chained_import(int format, int ordinal, bool is_weak, std::string_view name);
    /// Adds a signature with these flags of its code directory.
    MachoBytes& signature(std::uint32_t flags, std::string_view entitlements = {});
    /// Adds a symbol table with one undefined and one defined symbol.
    MachoBytes& symbol_table(std::string_view import, int ordinal, std::string_view defined);

    std::string bytes() const;

private:
    /// Stores a table, and returns its offset and size as a command holds them.
    std::string store(std::string_view bytes);

    Type type_;
    std::uint32_t count_ = 0;
    std::string commands_;
    std::string tables_;
};

/// Joins thin files into a universal one, whose offsets have `word_size` bytes.
std::string universal(const Names& slices, std::size_t word_size = 4);

std::string big_endian(std::uint64_t value, std::size_t size = 4);

}  // namespace anycl::test
