// Reads the headers of an ELF file, and locates the tables that they name. Offsets and numbers are
// those of the System V gABI and its GNU extensions.
#pragma once

#include <map>
#include <vector>

#include "binary/elf_file.hpp"

namespace anycl::binary {

/// The entries of the dynamic table that matter here.
enum class Tag : std::uint64_t {
    end = 0,
    needed = 1,
    plt_relocations_size = 2,
    hash = 4,
    strings = 5,
    symbols = 6,
    rela = 7,
    rela_size = 8,
    strings_size = 10,
    soname = 14,
    rpath = 15,
    rel = 17,
    rel_size = 18,
    plt_relocation_kind = 20,
    plt_relocations = 23,
    bind_now = 24,
    runpath = 29,
    flags = 30,
    gnu_hash = 0x6FFFFEF5,
    symbol_versions = 0x6FFFFFF0,
    relative_rela_count = 0x6FFFFFF9,
    relative_rel_count = 0x6FFFFFFA,
    flags_1 = 0x6FFFFFFB,
    version_definitions = 0x6FFFFFFC,
    version_needs = 0x6FFFFFFE,
    filter = 0x7FFFFFFF,
};

class ElfLayout {
public:
    explicit ElfLayout(Input& source);

    bool has(Tag tag) const { return entries.contains(tag); }
    /// Returns the value of the last entry with this tag, or zero if there is none.
    std::uint64_t value(Tag tag) const;
    Fields fields(std::string_view bytes) const { return {bytes, big_endian, word_size}; }

    std::string read(std::uint64_t address, std::uint64_t length, std::string_view what) const;
    /// Like read(), but stops early at the end of the segment.
    std::string read_up_to(std::uint64_t address, std::uint64_t length,
                           std::string_view what) const;

    Input& input;
    bool big_endian = false;
    std::size_t word_size = 4;
    std::uint16_t machine = 0;
    bool has_fixed_address = false;
    std::string interpreter;
    std::multimap<Tag, std::uint64_t> entries;

private:
    struct Segment {
        std::uint64_t offset = 0;
        std::uint64_t address = 0;
        std::uint64_t size = 0;
    };

    void read_segments(const Fields& header);
    void read_interpreter(const Segment& segment);
    void read_entries(const Segment& segment);
    /// Returns the part of a segment from `address` on.
    Segment rest_from(std::uint64_t address, std::string_view what) const;

    std::vector<Segment> segments_;
};

/// Fills in the file's versions, exports and imports.
void read_elf_symbols(const ElfLayout& layout, ElfFile& file);

}  // namespace anycl::binary
