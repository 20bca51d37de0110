// Reads the headers of a PE file, and locates the tables that they name. Offsets and numbers are
// those of Microsoft's "PE Format".
#pragma once

#include <map>
#include <vector>

#include "binary/input.hpp"

namespace anycl::binary {

class PeLayout {
public:
    enum Table { exports = 0, imports = 1, resources = 2, load_config = 10, delay_imports = 13 };

    /// Addresses are relative to the image's base.
    struct Extent {
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        bool holds(std::uint64_t other) const { return other - address < size; }
    };

    explicit PeLayout(Input& source);

    /// Returns a table's extent, whose address is zero if the file has no such table.
    Extent table(Table which) const;
    Extent section(std::string_view name) const;

    std::string read(std::uint64_t address, std::uint64_t length, std::string_view what);
    std::uint64_t number(std::uint64_t address, std::size_t size, std::string_view what);
    std::string string_at(std::uint64_t address, std::string_view what);

    std::uint16_t machine = 0;
    bool is_dll = false;
    std::size_t word_size = 4;
    std::uint64_t image_base = 0;

private:
    struct Section {
        std::string name;
        Extent extent;
        std::uint64_t offset = 0;
        /// The number of bytes in the file. In memory, zeros follow them.
        std::uint64_t stored = 0;
    };

    void read_optional_header(std::string_view bytes);
    void read_sections(std::string_view bytes);
    /// Returns at least one byte from `address` on. Tables are read in pages, since their many
    /// small records lie close together, in sections that can be huge.
    std::string_view piece_at(std::uint64_t address, std::string_view what);

    Input& input_;
    std::vector<Extent> tables_;
    std::vector<Section> sections_;
    std::map<std::uint64_t, std::string> pages_;
};

}  // namespace anycl::binary
