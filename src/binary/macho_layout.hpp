// The outer structure of a Mach-O file: its slices, and the load commands of one of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "binary/input.hpp"

namespace anycl::binary {

/// Returns whether a file starts like a thin or universal Mach-O file.
bool has_macho_magic(std::string_view start);
/// A class file has the magic number of a universal file.
bool is_java_class(std::string_view start);

/// Returns whether a process of one architecture can load a slice of another.
bool macho_slice_fits(std::string_view slice, std::string_view process);

/// One slice of a file. Offsets count from the start of the slice.
class MachoLayout {
public:
    struct Command {
        std::uint32_t kind = 0;
        /// The whole command, with its kind and size.
        Fields fields;
    };

    /// Chooses the slice that suits `machine`. If none does, aarch64 comes before x86-64, and that
    /// before the rest.
    MachoLayout(Input& file, std::string_view machine);
    MachoLayout(const MachoLayout&) = delete;
    MachoLayout& operator=(const MachoLayout&) = delete;

    /// Throws BadFile if the slice ends before the end of `what`.
    void require(std::uint64_t offset, std::uint64_t length, std::string_view what) const;
    std::string read(std::uint64_t offset, std::uint64_t length, std::string_view what) const;
    /// Reads the table whose offset and size are at `at` in a command.
    std::string table(const Fields& command, std::size_t at, std::string_view what) const;
    /// Returns the first command of this kind, or null.
    const Fields* find(std::uint32_t kind) const;
    /// Returns a view of `bytes` in the slice's byte order and word size.
    Fields fields(std::string_view bytes) const { return {bytes, big_endian, word_size}; }

    Input& input;
    /// The architectures of all slices, and of the chosen one.
    std::vector<std::string> slices;
    std::string machine;
    bool big_endian = false;
    std::size_t word_size = 8;
    std::uint32_t file_type = 0;
    std::uint32_t flags = 0;
    std::vector<Command> commands;

private:
    void choose_slice(std::string_view wanted);
    void read_commands();

    std::uint64_t start_ = 0;
    std::uint64_t size_;
    std::string command_bytes_;
};

}  // namespace anycl::binary
