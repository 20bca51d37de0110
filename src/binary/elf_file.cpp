#include "binary/elf_file.hpp"

#include <algorithm>

#include "binary/elf_layout.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

constexpr std::uint64_t flag_bind_now = 0x8;
constexpr std::uint64_t flag_1_now = 0x1;
constexpr std::uint64_t flag_1_no_default_libraries = 0x800;
constexpr std::uint64_t flag_1_program = 0x8000000;

constexpr std::size_t longest_name = 4096;
constexpr std::size_t longest_folder_list = 256 << 10;

void identify_machine(const ElfLayout& layout, ElfFile& file) {
    const int bits = static_cast<int>(layout.word_size * 8);
    const auto* known = std::ranges::find_if(machines, [&](const Machine& machine) {
        return machine.elf_code == layout.machine && machine.bits == bits &&
               machine.big_endian == layout.big_endian;
    });
    if (known != std::end(machines)) {
        file.abi = *known;
        file.machine = known->name;
        return;
    }
    file.abi.bits = bits;
    file.machine = text::concat(bits, "-bit ", layout.big_endian ? "big-endian " : "", "machine ",
                                layout.machine);
}

/// Reads one name without the whole string table, which can have many megabytes.
std::string name_at(const ElfLayout& layout, std::uint64_t offset, std::size_t longest) {
    if (offset >= layout.value(Tag::strings_size)) damaged("a name lies outside its table");
    const auto bytes =
        layout.read_up_to(layout.value(Tag::strings) + offset, longest + 1, "string table");
    check_limit(std::min(bytes.find('\0'), bytes.size()), longest, "bytes in a name");
    return std::string(layout.input.string_in(bytes, 0));
}

void read_names(const ElfLayout& layout, ElfFile& file) {
    for (const auto& [tag, offset] : layout.entries) {
        if (tag != Tag::needed && tag != Tag::filter) continue;
        check_limit(file.needs.size() + 1, 1024, "needed libraries");
        file.needs.push_back(name_at(layout, offset, longest_name));
    }
    if (layout.has(Tag::soname)) {
        file.soname = name_at(layout, layout.value(Tag::soname), longest_name);
    }
    if (layout.has(Tag::runpath)) {
        file.runpath = name_at(layout, layout.value(Tag::runpath), longest_folder_list);
    } else if (layout.has(Tag::rpath)) {
        file.rpath = name_at(layout, layout.value(Tag::rpath), longest_folder_list);
    }
}

}  // namespace

ElfFile read_elf(Input& input, Detail detail) {
    const ElfLayout layout(input);
    ElfFile file;
    identify_machine(layout, file);
    read_names(layout, file);
    file.interpreter = layout.interpreter;

    const auto flags_1 = layout.value(Tag::flags_1);
    // libc.so.6 has an interpreter too, and older linkers do not flag a program.
    file.is_program = layout.has_fixed_address || (flags_1 & flag_1_program) != 0 ||
                      (!file.interpreter.empty() && file.soname.empty());
    file.binds_now = layout.has(Tag::bind_now) || (flags_1 & flag_1_now) != 0 ||
                     (layout.value(Tag::flags) & flag_bind_now) != 0;
    file.skips_system_folders = (flags_1 & flag_1_no_default_libraries) != 0;

    if (detail == Detail::symbols && layout.has(Tag::symbols)) read_elf_symbols(layout, file);
    return file;
}

bool ElfFile::satisfies(const Import& import) const {
    const auto [first, last] = exports.equal_range(import.name);
    return std::any_of(first, last, [&](const auto& entry) {
        const Export& found = entry.second;
        if (import.version.empty()) return !found.hidden || found.oldest;
        return found.version == import.version || (found.version.empty() && !found.hidden);
    });
}

bool ElfFile::has_version(std::string_view version) const {
    return std::ranges::find(versions, version) != versions.end();
}

}  // namespace anycl::binary
