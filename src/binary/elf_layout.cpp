#include "binary/elf_layout.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::binary {
namespace {

enum FileType { object_file = 1, executable = 2, shared_object = 3, core_dump = 4 };
enum SegmentType { loaded_segment = 1, dynamic_segment = 2, interpreter_segment = 3 };

void check_type(std::uint16_t type) {
    if (type == object_file) throw BadFile("is an object file, which is linked and never loaded");
    if (type == core_dump) throw BadFile("is a core dump");
    if (type != executable && type != shared_object) damaged("its file type is unknown");
}

}  // namespace

ElfLayout::ElfLayout(Input& source) : input(source) {
    if (input.read(0, std::min<std::uint64_t>(input.size(), 4), "header") != "\177ELF") {
        throw BadFile(input.size() == 0 ? "is empty" : "is not an ELF file");
    }
    const auto identity = input.read(0, 16, "header");
    if (identity[4] != 1 && identity[4] != 2) damaged("it is neither 32-bit nor 64-bit");
    if (identity[5] != 1 && identity[5] != 2) damaged("its byte order is unknown");
    word_size = identity[4] == 2 ? 8 : 4;
    big_endian = identity[5] == 2;

    const auto bytes = input.read(0, 40 + 3 * word_size, "header");
    const auto header = fields(bytes);
    check_type(header.u16(16));
    has_fixed_address = header.u16(16) == executable;
    machine = header.u16(18);
    read_segments(header);
}

void ElfLayout::read_segments(const Fields& header) {
    const std::size_t entry_size = 8 + 6 * word_size;
    const std::size_t count = header.u16(32 + 3 * word_size);
    if (header.u16(30 + 3 * word_size) != entry_size) damaged("its segment table is malformed");
    check_limit(count, 1024, "segments");
    const auto bytes = input.read(header.word(24 + word_size), count * entry_size, "segment table");
    const auto table = fields(bytes);

    std::optional<Segment> dynamic;
    for (std::size_t at = 0; at < bytes.size(); at += entry_size) {
        const Segment segment{table.word(at + word_size), table.word(at + 2 * word_size),
                              table.word(at + 4 * word_size)};
        const auto type = table.u32(at);
        if (type == dynamic_segment) dynamic = segment;
        if (type == interpreter_segment && segment.size > 0) read_interpreter(segment);
        if (type != loaded_segment || segment.size == 0) continue;
        input.require(segment.offset, segment.size, "code and data");
        segments_.push_back(segment);
    }
    if (segments_.empty()) damaged("it has nothing to load");
    if (dynamic && dynamic->size == 0) throw BadFile("holds only debugging information");
    if (dynamic) read_entries(*dynamic);
}

void ElfLayout::read_interpreter(const Segment& segment) {
    check_limit(segment.size, 4096, "bytes in its interpreter's path");
    interpreter = input.string_in(input.read(segment.offset, segment.size, "interpreter"), 0);
}

void ElfLayout::read_entries(const Segment& segment) {
    check_limit(segment.size / (2 * word_size), 65'536, "entries in its dynamic table");
    const auto bytes = read(segment.address, segment.size, "dynamic table");
    const auto table = fields(bytes);
    for (std::size_t at = 0; at + 2 * word_size <= bytes.size(); at += 2 * word_size) {
        const auto tag = static_cast<Tag>(table.word(at));
        if (tag == Tag::end) return;
        entries.emplace(tag, table.word(at + word_size));
    }
    damaged("its dynamic table has no end");
}

std::uint64_t ElfLayout::value(Tag tag) const {
    return has(tag) ? std::prev(entries.upper_bound(tag))->second : 0;
}

ElfLayout::Segment ElfLayout::rest_from(std::uint64_t address, std::string_view what) const {
    for (const auto& segment : segments_) {
        const auto skipped = address - segment.address;
        if (address >= segment.address && skipped < segment.size) {
            return {segment.offset + skipped, address, segment.size - skipped};
        }
    }
    damaged(text::concat("its ", what, " lies outside the file"));
}

std::string ElfLayout::read(std::uint64_t address, std::uint64_t length,
                            std::string_view what) const {
    if (length == 0) return {};
    const auto rest = rest_from(address, what);
    if (length > rest.size) damaged(text::concat("its ", what, " runs past its segment"));
    return input.read(rest.offset, length, what);
}

std::string ElfLayout::read_up_to(std::uint64_t address, std::uint64_t length,
                                  std::string_view what) const {
    return read(address, std::min(length, rest_from(address, what).size), what);
}

}  // namespace anycl::binary
