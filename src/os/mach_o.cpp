// The layouts are those of Apple's mach-o/loader.h, fat.h and nlist.h.
#include "os/mach_o.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::os::mach_o {
namespace {

using State = LibraryFile::State;

constexpr std::string_view magic_64 = "\xcf\xfa\xed\xfe";
constexpr std::string_view magic_32 = "\xce\xfa\xed\xfe";
constexpr std::string_view universal_magic = "\xca\xfe\xba\xbe";
constexpr std::string_view wide_universal_magic = "\xca\xfe\xba\xbf";

/// dyld reads the table of a universal file from its first page.
constexpr std::size_t first_page = 4096;
constexpr std::size_t largest_commands = 1 << 20;
constexpr std::size_t largest_table = 64 << 20;

enum FileType : std::uint32_t { dylib = 6, bundle = 8 };
enum CommandKind : std::uint32_t {
    symbol_table = 0x2,
    install_name = 0xd,
    segment_64 = 0x19,
    run_path = 0x8000'001c,
};

struct Header {
    std::uint32_t magic, processor, subtype, file_type, command_count, commands_size, flags,
        reserved;
};

struct LoadCommand {
    std::uint32_t kind, size;
};

struct Segment {
    LoadCommand command;
    std::array<char, 16> name;
    std::uint64_t address, size, file_offset, file_size;
    std::uint32_t most_rights, rights;

    bool is_named(std::string_view wanted) const {
        return std::string_view(name.data(), name.size()).starts_with(text::concat(wanted, '\0'));
    }
};

struct SymbolTable {
    LoadCommand command;
    std::uint32_t symbols_offset, symbol_count, strings_offset, strings_size;
};

struct Symbol {
    std::uint32_t name;
    std::uint8_t type, section;
    std::uint16_t description;
    std::uint64_t value;

    /// The upper bits of the type mark an entry for debuggers.
    bool is_external() const { return (type & 0xe1) == 0x01; }
};

/// What the bytes lack of the record is zero.
template <typename Record>
Record record_at(std::string_view bytes, std::size_t offset = 0) {
    Record record{};
    if (offset < bytes.size())
        std::memcpy(&record, &bytes[offset], std::min(sizeof record, bytes.size() - offset));
    return record;
}

std::uint64_t big_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (const unsigned char byte : bytes) value = value << 8 | byte;
    return value;
}

std::vector<std::string_view> commands_of(std::string_view start, CommandKind kind) {
    std::vector<std::string_view> commands;
    for (auto rest = start.substr(std::min(sizeof(Header), start.size())); !rest.empty();) {
        const auto command = record_at<LoadCommand>(rest);
        if (command.size < sizeof command || command.size > rest.size()) break;
        if (command.kind == kind) commands.push_back(rest.substr(0, command.size));
        rest.remove_prefix(command.size);
    }
    return commands;
}

/// Returns the path of a command whose first field is that path's offset.
std::string path_in(std::string_view command) {
    const std::size_t offset = record_at<std::uint32_t>(command, sizeof(LoadCommand));
    const auto rest = command.substr(std::min(offset, command.size()));
    return std::string(rest.substr(0, rest.find('\0')));
}

std::string name_of(Processor processor) {
    switch (processor) {
        case Processor::x86_64: return "x86_64";
        case Processor::arm64: return "arm64";
    }
    return "another processor";
}

LibraryFile built_for(const std::vector<std::string>& others, Processor processor) {
    return {State::foreign, text::concat("is built for ", text::join(others, " and "),
                                         ", and this program for ", name_of(processor))};
}

LibraryFile truncated(const InputFile& file) {
    return {State::invalid, text::concat("is truncated: it ends after ", file.size(), " bytes")};
}

/// The part of a file that is for one processor, or why there is none.
struct Slice {
    LibraryFile verdict;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    /// The header and the load commands.
    std::string start;
};

Slice choose_slice(const InputFile& file, std::string_view table, Processor processor) {
    const std::size_t width = table.starts_with(wide_universal_magic) ? 8 : 4;
    const std::size_t entry_size = width == 8 ? 32 : 20;
    if (table.size() < 8) return {truncated(file)};
    const auto count = big_endian(table.substr(4, 4));
    if (count == 0 || count > (table.size() - 8) / entry_size)
        return {{State::invalid, "has a damaged header"}};

    std::vector<std::string> others;
    for (std::size_t i = 0; i < count; ++i) {
        const auto entry = table.substr(8 + i * entry_size, entry_size);
        const auto found = static_cast<Processor>(big_endian(entry.substr(0, 4)));
        if (found != processor) {
            if (std::ranges::count(others, name_of(found)) == 0) others.push_back(name_of(found));
            continue;
        }
        const auto offset = big_endian(entry.substr(8, width));
        const auto size = big_endian(entry.substr(8 + width, width));
        if (offset > file.size() || size > file.size() - offset) return {truncated(file)};
        return {.offset = offset, .size = size};
    }
    return {built_for(others, processor)};
}

LibraryFile inspect_header(std::string_view bytes, Processor processor) {
    if (bytes.empty()) return {State::invalid, "is empty"};
    if (bytes.starts_with("MZ")) return {State::foreign, "is a Windows library"};
    if (bytes.starts_with("\177ELF")) return {State::foreign, "is a Linux library"};
    if (bytes.starts_with(magic_32))
        return {State::foreign, "is a 32-bit library, and this is a 64-bit program"};
    if (!bytes.starts_with(magic_64)) return {State::invalid, "is not a shared library"};
    if (bytes.size() < sizeof(Header)) return {State::invalid, "is truncated within its header"};
    const auto header = record_at<Header>(bytes);
    if (const Processor found{header.processor}; found != processor)
        return built_for({name_of(found)}, processor);
    if (header.file_type != dylib && header.file_type != bundle)
        return {State::invalid, "is not a shared library"};
    if (header.commands_size > largest_commands) return {State::invalid, "has a damaged header"};
    return {};
}

Slice read_slice(const InputFile& file, Processor processor) {
    const auto page = file.read(0, first_page).value;
    const bool is_universal =
        page.starts_with(universal_magic) || page.starts_with(wide_universal_magic);
    auto slice = is_universal ? choose_slice(file, page, processor) : Slice{.size = file.size()};
    if (slice.verdict.state != State::loadable) return slice;

    const auto header = file.read(slice.offset, sizeof(Header)).value;
    slice.verdict = inspect_header(header, processor);
    if (slice.verdict.state != State::loadable) return slice;
    const std::size_t size = sizeof(Header) + record_at<Header>(header).commands_size;
    if (size > slice.size) return {truncated(file)};
    slice.start = file.read(slice.offset, size).value;
    return slice;
}

}  // namespace

LibraryFile inspect(const std::string& path, Processor processor) {
    const InputFile file(path);
    if (!file.error().empty())
        return {is_file(path) ? State::unreadable : State::invalid, file.error()};
    const auto slice = read_slice(file, processor);
    if (slice.verdict.state != State::loadable) return slice.verdict;

    const auto segments = commands_of(slice.start, segment_64);
    if (segments.empty()) return {State::invalid, "has a damaged header"};
    for (const auto command : segments) {
        const auto segment = record_at<Segment>(command);
        if (segment.file_offset > slice.size ||
            segment.file_size > slice.size - segment.file_offset)
            return truncated(file);
    }
    const auto names = commands_of(slice.start, install_name);
    return {.soname = names.empty() ? "" : posix_paths.file_name(path_in(names.front()))};
}

bool mentions_symbol(const std::string& path, Processor processor, const std::string& name) {
    const InputFile file(path);
    const auto slice = read_slice(file, processor);
    const auto tables = commands_of(slice.start, symbol_table);
    if (tables.empty()) return false;
    const auto table = record_at<SymbolTable>(tables.front());
    const auto read = [&](std::uint64_t offset, std::uint64_t size) {
        return file.read(slice.offset + offset, std::min<std::uint64_t>(size, largest_table)).value;
    };
    const auto strings = read(table.strings_offset, table.strings_size);
    const auto symbols =
        read(table.symbols_offset, std::uint64_t{table.symbol_count} * sizeof(Symbol));
    const auto wanted = text::concat('_', name, '\0');
    for (std::size_t offset = 0; offset < symbols.size(); offset += sizeof(Symbol)) {
        const auto symbol = record_at<Symbol>(symbols, offset);
        if (symbol.is_external() && symbol.name < strings.size() &&
            strings.compare(symbol.name, wanted.size(), wanted) == 0)
            return true;
    }
    return false;
}

Module mapped_module(std::string_view start) {
    constexpr std::uint32_t execute = 4;
    Module module;
    for (const auto command : commands_of(start, segment_64)) {
        const auto segment = record_at<Segment>(command);
        // The header is the first thing in __TEXT.
        if (segment.is_named("__TEXT"))
            module.base = reinterpret_cast<std::uintptr_t>(start.data()) - segment.address;
        // __PAGEZERO has no rights, and the libraries in the shared cache have one __LINKEDIT.
        if (segment.rights == 0 || segment.is_named("__LINKEDIT")) continue;
        module.segments.push_back(
            {segment.address, segment.address + segment.size, (segment.rights & execute) != 0});
    }
    for (auto& segment : module.segments) {
        segment.begin += module.base;
        segment.end += module.base;
    }
    return module;
}

LibrarySearch library_search(std::string_view start, const std::string& program,
                             const Environment& environment) {
    LibrarySearch search{posix_paths.split_list(environment.get("DYLD_LIBRARY_PATH"))};
    for (const auto command : commands_of(start, run_path)) {
        auto folder = path_in(command);
        const auto first_part = folder.substr(0, folder.find('/'));
        if (first_part == "@executable_path" || first_part == "@loader_path")
            folder.replace(0, first_part.size(), posix_paths.parent(program));
        if (posix_paths.is_absolute(folder)) search.program_folders.push_back(std::move(folder));
    }
    // dyld leaves out /usr/local/lib for a program that was built with a recent SDK. A driver must
    // not be found by one program and missed by the next.
    constexpr const char* fallback = "DYLD_FALLBACK_LIBRARY_PATH";
    search.system_folders = posix_paths.split_list(
        environment.has(fallback) ? environment.get(fallback) : "/usr/local/lib:/usr/lib");
    return search;
}

}  // namespace anycl::os::mach_o
