#include "os/library_file.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include <link.h>

#include "os/files.hpp"
#include "text/strings.hpp"

// The linker defines this in every module: the header of the file that holds this code.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr)
    __ehdr_start;  // NOLINT(bugprone-reserved-identifier)

namespace anycl::os {
namespace {

using Header = ElfW(Ehdr);
using Segment = ElfW(Phdr);
using Tag = ElfW(Dyn);
using State = LibraryFile::State;

constexpr std::size_t most_tags = 4096;
constexpr std::size_t longest_name = 255;
constexpr std::size_t largest_string_table = 64 << 20;

template <typename Record>
std::vector<Record> read_records(const InputFile& file, std::uint64_t offset, std::size_t count) {
    const auto bytes = file.read(offset, count * sizeof(Record)).value;
    std::vector<Record> records(bytes.size() / sizeof(Record));
    if (!records.empty())
        std::memcpy(records.data(), bytes.data(), records.size() * sizeof(Record));
    return records;
}

std::vector<Segment> read_segments(const InputFile& file) {
    const auto header = read_records<Header>(file, 0, 1);
    if (header.empty()) return {};
    return read_records<Segment>(file, header[0].e_phoff, header[0].e_phnum);
}

/// The place of the dynamic string table, and the soname's offset in it.
struct Strings {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t soname = 0;
};

Strings find_strings(const InputFile& file, const std::vector<Segment>& segments) {
    const auto dynamic = std::ranges::find(segments, PT_DYNAMIC, &Segment::p_type);
    if (dynamic == segments.end()) return {};
    const auto count = std::min<std::size_t>(dynamic->p_filesz / sizeof(Tag), most_tags);
    Strings strings;
    std::uint64_t address = 0;
    for (const Tag& tag : read_records<Tag>(file, dynamic->p_offset, count)) {
        if (tag.d_tag == DT_NULL) break;
        if (tag.d_tag == DT_STRTAB) address = tag.d_un.d_ptr;
        if (tag.d_tag == DT_STRSZ) strings.size = tag.d_un.d_val;
        if (tag.d_tag == DT_SONAME) strings.soname = tag.d_un.d_val;
    }
    for (const Segment& segment : segments) {
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz) {
            strings.offset = segment.p_offset + (address - segment.p_vaddr);
            return strings;
        }
    }
    return {};
}

LibraryFile inspect_header(std::string_view start) {
    if (start.empty()) return {State::invalid, "is empty"};
    if (start.starts_with("MZ")) return {State::foreign, "is a Windows library"};
    if (!start.starts_with(ELFMAG)) return {State::invalid, "is not a shared library"};
    if (start.size() < sizeof(Elf32_Ehdr))
        return {State::invalid, "is truncated within its header"};

    Header header{};
    std::memcpy(&header, start.data(), start.size());
    const auto word_size = header.e_ident[EI_CLASS];
    if (word_size != ELFCLASS32 && word_size != ELFCLASS64) {
        return {State::invalid, "has a damaged header"};
    }
    if (word_size != __ehdr_start.e_ident[EI_CLASS]) {
        return {State::foreign,
                text::concat("is a ", word_size * 32, "-bit library, and this is a ",
                             sizeof(void*) * 8, "-bit program")};
    }
    if (header.e_machine != __ehdr_start.e_machine) {
        return {State::foreign, text::concat("is built for another processor (ELF machine ",
                                             header.e_machine, ")")};
    }
    if (start.size() < sizeof(Header)) return {State::invalid, "is truncated within its header"};
    if (header.e_type != ET_DYN) return {State::invalid, "is not a shared library"};
    return {};
}

}  // namespace

LibraryFile inspect_library(const std::string& path) {
    const InputFile file(path);
    const auto start = file.read(0, sizeof(Header));
    if (!start) return {is_file(path) ? State::unreadable : State::invalid, start.error};
    if (auto header = inspect_header(start.value); header.state != State::loadable) return header;

    const auto segments = read_segments(file);
    const auto is_cut = [size = file.size()](const Segment& segment) {
        return segment.p_type == PT_LOAD &&
               (segment.p_offset > size || segment.p_filesz > size - segment.p_offset);
    };
    if (segments.empty() || std::ranges::any_of(segments, is_cut)) {
        return {State::invalid,
                text::concat("is truncated: it ends after ", file.size(), " bytes")};
    }
    const auto strings = find_strings(file, segments);
    if (strings.soname == 0) return {};
    const auto name = file.read(strings.offset + strings.soname, longest_name).value;
    return {.soname = name.substr(0, name.find('\0'))};
}

bool mentions_symbol(const std::string& path, const std::string& name) {
    const InputFile file(path);
    const auto strings = find_strings(file, read_segments(file));
    const auto size = std::min<std::uint64_t>(strings.size, largest_string_table);
    return text::contains(file.read(strings.offset, size).value, name + '\0');
}

}  // namespace anycl::os
