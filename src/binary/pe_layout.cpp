#include "binary/pe_layout.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::size_t file_header_size = 24;
constexpr std::size_t section_header_size = 40;
constexpr std::uint16_t flag_dll = 0x2000;
constexpr std::uint16_t magic_32 = 0x10B;
constexpr std::uint16_t magic_64 = 0x20B;

}  // namespace

PeLayout::PeLayout(Input& source) : input_(source) {
    if (input_.read(0, std::min<std::uint64_t>(input_.size(), 2), "header") != "MZ") {
        throw BadFile(input_.size() == 0 ? "is empty" : "is not a PE file");
    }
    const std::uint64_t start = Fields{input_.read(0, 64, "header")}.u32(60);
    const auto bytes = input_.read(start, file_header_size, "header");
    if (!bytes.starts_with(std::string_view("PE\0\0", 4))) {
        throw BadFile("has no PE header: it is damaged, or for DOS or 16-bit Windows");
    }
    const Fields header{bytes};
    machine = header.u16(4);
    is_dll = (header.u16(22) & flag_dll) != 0;
    check_limit(header.u16(6), 256, "sections");
    read_optional_header(input_.read(start + file_header_size, header.u16(20), "header"));
    read_sections(input_.read(start + file_header_size + header.u16(20),
                              header.u16(6) * section_header_size, "section table"));
}

void PeLayout::read_optional_header(std::string_view bytes) {
    const Fields header{bytes};
    if (bytes.size() < 96 || (header.u16(0) != magic_32 && header.u16(0) != magic_64)) {
        damaged("it is neither 32-bit nor 64-bit");
    }
    word_size = header.u16(0) == magic_64 ? 8 : 4;
    image_base = header.number(32 - word_size, word_size);
    const auto headers_size = std::min<std::uint64_t>(header.u32(60), input_.size());
    sections_.push_back({.extent = {0, headers_size}, .stored = headers_size});

    const auto first = 80 + 4 * word_size;
    const auto count = std::min<std::size_t>(header.u32(first - 4), 16);
    for (std::size_t i = 0; i < count; ++i) {
        tables_.push_back({header.u32(first + 8 * i), header.u32(first + 8 * i + 4)});
    }
}

void PeLayout::read_sections(std::string_view bytes) {
    const Fields table{bytes};
    for (std::size_t at = 0; at < bytes.size(); at += section_header_size) {
        const auto name = bytes.substr(at, 8);
        const auto offset = table.u32(at + 20);
        const auto stored = offset == 0 ? 0 : table.u32(at + 16);
        if (stored > 0) input_.require(offset, stored, "code and data");
        sections_.push_back({std::string(name.substr(0, name.find('\0'))),
                             {table.u32(at + 12), std::max(table.u32(at + 8), stored)},
                             offset,
                             stored});
    }
    // Later sections are mapped over earlier ones.
    std::ranges::reverse(sections_);
}

PeLayout::Extent PeLayout::table(Table which) const {
    return static_cast<std::size_t>(which) < tables_.size() ? tables_[which] : Extent{};
}

PeLayout::Extent PeLayout::section(std::string_view name) const {
    const auto found = std::ranges::find(sections_, name, &Section::name);
    return found == sections_.end() ? Extent{} : found->extent;
}

std::string_view PeLayout::piece_at(std::uint64_t address, std::string_view what) {
    constexpr std::uint64_t page_size = 16 << 10;
    if (const auto after = pages_.upper_bound(address); after != pages_.begin()) {
        const auto& [start, page] = *std::prev(after);
        if (address - start < page.size()) return std::string_view(page).substr(address - start);
    }
    const auto section =
        std::ranges::find_if(sections_, [&](const auto& s) { return s.extent.holds(address); });
    if (section == sections_.end()) damaged(text::concat("its ", what, " lies outside the file"));

    const auto inside = address - section->extent.address;
    const auto start = inside - inside % page_size;
    const auto stored = std::min(start, section->stored);
    auto& page = pages_[section->extent.address + start];
    input_.spend(page_size);
    page =
        input_.read(section->offset + stored, std::min(page_size, section->stored - stored), what);
    page.resize(std::min(page_size, section->extent.size - start));
    return std::string_view(page).substr(inside - start);
}

std::string PeLayout::read(std::uint64_t address, std::uint64_t length, std::string_view what) {
    input_.spend(length);
    std::string bytes;
    while (bytes.size() < length) {
        bytes += piece_at(address + bytes.size(), what).substr(0, length - bytes.size());
    }
    return bytes;
}

std::uint64_t PeLayout::number(std::uint64_t address, std::size_t size, std::string_view what) {
    return Fields{read(address, size, what)}.number(0, size);
}

std::string PeLayout::string_at(std::uint64_t address, std::string_view what) {
    for (std::string text;;) {
        const auto piece = piece_at(address + text.size(), what);
        const auto part = piece.substr(0, piece.find('\0'));
        text += part;
        check_limit(text.size(), 65'536, "bytes in a name");
        input_.spend(part.size());
        if (part.size() < piece.size()) return text;
    }
}

}  // namespace anycl::binary
