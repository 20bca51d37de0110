#include "binary/macho_file.hpp"

#include <algorithm>
#include <set>

#include "binary/machines.hpp"
#include "text/strings.hpp"

namespace anycl::binary {
namespace {

/// The load commands that say nothing of symbols.
enum MachoCommand : std::uint32_t {
    lc_segment = 0x1,
    lc_load_dylib = 0xC,
    lc_id_dylib = 0xD,
    lc_load_weak_dylib = 0x80000018,
    lc_segment_64 = 0x19,
    lc_rpath = 0x8000001C,
    lc_code_signature = 0x1D,
    lc_reexport_dylib = 0x8000001F,
    lc_lazy_load_dylib = 0x20,
    lc_load_upward_dylib = 0x80000023,
    lc_version_min_macosx = 0x24,
    lc_version_min_iphoneos = 0x25,
    lc_dyld_environment = 0x27,
    lc_build_version = 0x32,
    lc_lazy_load_dylib_info = 0x3A,
};

MachoFile::Type macho_type(std::uint32_t file_type) {
    switch (file_type) {
        case 1: throw BadFile("is an object file, which is never loaded");
        case 2: return MachoFile::Type::program;
        case 6: return MachoFile::Type::library;
        case 8: return MachoFile::Type::bundle;
        case 10: throw BadFile("holds only debugging information");
        default:
            throw BadFile(text::concat("is of type ", file_type, ", which dyld does not load"));
    }
}

/// Returns whether the signature asks for the hardened runtime or for restriction, and has no
/// entitlement that lets the DYLD_ variables through.
bool signature_restricts(const MachoLayout& layout, const Fields& command) {
    constexpr std::uint32_t signature_magic = 0xFADE0CC0;
    constexpr std::uint32_t code_directory = 0;
    constexpr std::uint32_t entitlements = 5;
    constexpr std::uint32_t restricted = 0x800;
    constexpr std::uint32_t hardened = 0x10000;
    constexpr std::string_view key = "com.apple.security.cs.allow-dyld-environment-variables</key>";

    const auto bytes = layout.table(command, 8, "signature");
    const Fields blobs{bytes, true};
    if (bytes.size() < 12 || blobs.u32(0) != signature_magic) return false;
    check_limit(blobs.u32(8), 64, "parts of a signature");
    std::uint32_t flags = 0;
    bool is_entitled = false;
    for (std::uint64_t i = 0; i < blobs.u32(8); ++i) {
        const auto kind = blobs.u32(12 + 8 * i);
        const std::uint64_t at = blobs.u32(16 + 8 * i);
        if (kind == code_directory) flags = blobs.u32(at + 12);
        if (kind != entitlements) continue;
        const auto size = blobs.u32(at + 4);
        const auto list = blobs.bytes.substr(at, size);
        layout.input.spend(list.size());
        const auto found = list.find(key);
        is_entitled = found != std::string_view::npos &&
                      text::trim(list.substr(found + key.size())).starts_with("<true");
    }
    return (flags & restricted) != 0 || ((flags & hardened) != 0 && !is_entitled);
}

class MachoCommandReader {
public:
    MachoCommandReader(const MachoLayout& layout, MachoFile& file) : layout_(layout), file_(file) {}

    void read(Detail detail) {
        for (const auto& [kind, fields] : layout_.commands) read_command(kind, fields);
        refuse_duplicates();
        // Lazy libraries take no ordinal from the others, wherever their commands stand.
        for (const auto& [kind, fields] : layout_.commands) {
            if (kind == lc_lazy_load_dylib) add_library(name_in(fields), Need::Kind::lazy);
            if (kind == lc_lazy_load_dylib_info) read_lazy_library(fields, detail);
        }
    }

private:
    void read_command(std::uint32_t kind, const Fields& command) {
        switch (kind) {
            case lc_segment: read_segment(command, 4); break;
            case lc_segment_64: read_segment(command, 8); break;
            case lc_id_dylib: file_.install_name = name_in(command); break;
            case lc_load_dylib: read_library(command, Need::Kind::direct); break;
            case lc_load_weak_dylib: read_library(command, Need::Kind::weak); break;
            case lc_reexport_dylib: read_library(command, Need::Kind::reexported); break;
            case lc_load_upward_dylib: read_library(command, Need::Kind::upward); break;
            case lc_rpath:
                file_.run_paths.push_back(name_in(command));
                check_limit(file_.run_paths.size(), 1024, "folders in a search path");
                break;
            case lc_dyld_environment: file_.variables.push_back(name_in(command)); break;
            case lc_build_version: read_platform(command.u32(8), command, 12); break;
            case lc_version_min_macosx: read_platform(1, command, 8); break;
            case lc_version_min_iphoneos: read_platform(2, command, 8); break;
            case lc_code_signature:
                if (file_.type != MachoFile::Type::program) break;
                file_.is_restricted |= signature_restricts(layout_, command);
                break;
            default: break;
        }
    }

    std::string path_in(const Fields& table, std::uint32_t offset) {
        const auto path = layout_.input.string_in(table.bytes, offset);
        check_limit(path.size(), 4096, "bytes in a path");
        return std::string(path);
    }

    std::string name_in(const Fields& command) { return path_in(command, command.u32(8)); }

    void read_segment(Fields command, std::size_t word) {
        command.word_size = word;
        layout_.require(command.word(24 + 2 * word), command.word(24 + 3 * word), "segments");
        if (command.bytes.substr(8).starts_with(std::string_view("__RESTRICT", 11))) {
            file_.is_restricted = true;
        }
    }

    void read_library(const Fields& command, Need::Kind kind) {
        // Since macOS 15 a marker may stand for the time stamp, and flags then give the kind.
        constexpr std::uint32_t marker = 0x1A741800;
        if (command.u32(8) == 28 && command.u32(12) == marker) {
            const auto flags = command.u32(24);
            kind = Need::Kind::direct;
            if ((flags & 4) != 0) kind = Need::Kind::upward;
            if ((flags & 1) != 0) kind = Need::Kind::weak;
            if ((flags & 2) != 0) kind = Need::Kind::reexported;
        }
        add_library(name_in(command), kind);
    }

    void read_lazy_library(const Fields& command, Detail detail) {
        const auto bytes = layout_.table(command, 8, "lazy libraries");
        const auto record = layout_.fields(bytes);
        add_library(path_in(record, record.u32(0)), Need::Kind::lazy);
        const bool is_weak = (record.u16(8) & 1) != 0;
        for (std::uint64_t i = 0; detail == Detail::symbols && i < record.u32(16); ++i) {
            const auto name = layout_.input.string_in(bytes, record.u32(record.u32(20) + 4 * i));
            add_macho_import(layout_.input, file_, name, std::ssize(file_.libraries),
                             is_weak ? MachoFile::Binding::weak : MachoFile::Binding::at_call);
        }
    }

    void add_library(std::string name, Need::Kind kind) {
        if (name.empty()) damaged("a library has no name");
        file_.libraries.push_back({std::move(name), kind});
        check_limit(file_.libraries.size(), 1024, "needed libraries");
    }

    void read_platform(std::uint32_t code, const Fields& command, std::size_t versions_at) {
        constexpr std::string_view names[] = {"macOS",
                                              "iOS",
                                              "tvOS",
                                              "watchOS",
                                              "bridgeOS",
                                              "Mac Catalyst",
                                              "iOS Simulator",
                                              "tvOS Simulator",
                                              "watchOS Simulator",
                                              "DriverKit",
                                              "visionOS",
                                              "visionOS Simulator"};
        if (code == 0) return;
        file_.platforms.push_back(code <= std::size(names) ? std::string(names[code - 1])
                                                           : text::concat("platform ", code));
        check_limit(file_.platforms.size(), 16, "platforms");
        if (code != 1) return;
        file_.minimum_macos = command.u32(versions_at);
        file_.macos_sdk = command.u32(versions_at + 4);
    }

    /// dyld forgives these in files from older SDKs.
    void refuse_duplicates() const {
        if (file_.macos_sdk < 26U << 16) return;
        std::set<std::string> seen;
        const auto add = [&seen](const std::string& entry) {
            if (seen.insert(entry).second) return;
            throw BadFile(text::concat("names the ", entry, " twice, which dyld refuses"));
        };
        for (const auto& path : file_.run_paths) add("run path " + path);
        for (const auto& library : file_.libraries) add("library " + library.name);
    }

    const MachoLayout& layout_;
    MachoFile& file_;
};

}  // namespace

bool MachoFile::is_python_extension() const {
    const auto is_entry = [](const auto& entry) { return entry.first.starts_with("_PyInit_"); };
    return type != Type::program && std::ranges::any_of(exports, is_entry);
}

std::string MachoFile::mismatch(const std::string& process_machine,
                                const std::string& platform) const {
    if (!macho_slice_fits(machine, process_machine)) {
        return machine_mismatch(text::join(slices, " and "), process_machine);
    }
    const auto is_for = [&](const auto& name) { return std::ranges::count(platforms, name) > 0; };
    const bool is_ios_on_mac = platform == "Mac Catalyst" || platform == "iOS";
    const bool fits = platform.empty() || platforms.empty() || is_for(platform) ||
                      (is_ios_on_mac && (is_for("macOS") || is_for("Mac Catalyst")));
    return fits ? "" : machine_mismatch(platforms.front(), platform);
}

MachoFile read_macho(Input& input, Detail detail, const std::string& machine) {
    const MachoLayout layout(input, machine);
    MachoFile file{.machine = layout.machine,
                   .slices = layout.slices,
                   .bits = layout.word_size == 8 ? 64 : 32,
                   .type = macho_type(layout.file_type)};
    MachoCommandReader(layout, file).read(detail);
    if (detail == Detail::symbols) read_macho_symbols(layout, file);
    return file;
}

}  // namespace anycl::binary
