#include "binary/input.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::binary {

void damaged(std::string_view how) { throw BadFile(text::concat("is damaged: ", how)); }

void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what) {
    if (count > limit) throw BadFile(text::concat("is past the limit of ", limit, ' ', what));
}

std::uint64_t Fields::number(std::uint64_t offset, std::size_t size) const {
    if (offset > bytes.size() || size > bytes.size() - offset) {
        damaged("a record lies outside its table");
    }
    const char* first = &bytes[offset];
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
        value = value << 8 | static_cast<unsigned char>(first[big_endian ? i : size - 1 - i]);
    }
    return value;
}

void Input::require(std::uint64_t offset, std::uint64_t length, std::string_view what) const {
    if (offset <= size_ && length <= size_ - offset) return;
    throw BadFile(text::concat("is cut short: it ends after ", text::counted(size_, "byte"),
                               ", before the end of its ", what));
}

std::string Input::read(std::uint64_t offset, std::uint64_t length, std::string_view what) {
    // A system call costs as much as this many bytes.
    constexpr std::uint64_t least_cost = 1024;
    require(offset, length, what);
    spend(std::max(length, least_cost));
    if (!file_) return std::string(bytes_.substr(offset, length));
    auto bytes = file_->read(offset, length);
    if (!bytes) throw BadFile(bytes.error);
    if (bytes.value.size() != length) throw BadFile("shrank while it was read");
    return std::move(bytes.value);
}

std::string_view Input::string_in(std::string_view table, std::uint64_t offset) {
    const auto end = offset < table.size() ? table.find('\0', offset) : std::string_view::npos;
    if (end == std::string_view::npos) damaged("a name lies outside its table");
    spend(end - offset);
    return table.substr(offset, end - offset);
}

void Input::spend(std::uint64_t bytes) {
    constexpr std::uint64_t mebibytes = 256;
    spent_ += bytes;
    check_limit(spent_ >> 20, mebibytes, "MiB of tables and names");
}

void Input::count_import(std::size_t name_size) {
    check_limit(++imports_, 100'000, "imports");
    import_bytes_ += name_size;
    check_limit(import_bytes_ >> 20, 16, "MiB of imported names");
}

}  // namespace anycl::binary
