// Bounded access to the bytes of an untrusted file.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "os/files.hpp"

namespace anycl::binary {

/// Says what is wrong with a file, in words that follow its path. It never leaves this module.
class BadFile : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

[[noreturn]] void damaged(std::string_view how);
/// Throws BadFile if a file has more than `limit` of `what`.
void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what);

/// How much of a file is parsed. A search needs only the headers of the files that it passes over,
/// and symbols are most of the cost.
enum class Detail { headers, symbols };

/// A view that reads numbers in a file's byte order and word size.
struct Fields {
    std::string_view bytes;
    bool big_endian = false;
    std::size_t word_size = 4;

    std::uint64_t number(std::uint64_t offset, std::size_t size) const;
    std::uint8_t u8(std::uint64_t at) const { return static_cast<std::uint8_t>(number(at, 1)); }
    std::uint16_t u16(std::uint64_t at) const { return static_cast<std::uint16_t>(number(at, 2)); }
    std::uint32_t u32(std::uint64_t at) const { return static_cast<std::uint32_t>(number(at, 4)); }
    std::uint64_t word(std::uint64_t at) const { return number(at, word_size); }
};

/// A file, or bytes in memory. All reads count against one budget, which bounds a parser's time and
/// memory however the file's tables overlap or loop.
class Input {
public:
    explicit Input(const os::InputFile& file) : file_(&file), size_(file.size()) {}
    explicit Input(std::string_view bytes) : bytes_(bytes), size_(bytes.size()) {}

    std::uint64_t size() const { return size_; }
    /// Throws BadFile if the file ends before the end of `what`.
    void require(std::uint64_t offset, std::uint64_t length, std::string_view what) const;
    std::string read(std::uint64_t offset, std::uint64_t length, std::string_view what);
    /// Returns the zero-terminated string at `offset` in `table`.
    std::string_view string_in(std::string_view table, std::uint64_t offset);
    void spend(std::uint64_t bytes);
    /// Imports have tighter limits than the rest, since each may end up in a report.
    void count_import(std::size_t name_size);

private:
    const os::InputFile* file_ = nullptr;
    std::string_view bytes_;
    std::uint64_t size_;
    std::uint64_t spent_ = 0;
    std::size_t imports_ = 0;
    std::uint64_t import_bytes_ = 0;
};

}  // namespace anycl::binary
