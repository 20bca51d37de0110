// One slice of a Mach-O file as dyld sees it.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "binary/binary.hpp"
#include "binary/macho_layout.hpp"

namespace anycl::binary {

struct MachoFile {
    enum class Type { program, library, bundle };
    /// When a symbol must be there, from the strictest demand to the mildest.
    enum class Binding { at_load, at_call, weak };

    /// A positive ordinal is a place in `libraries`, counted from 1. These are the others.
    static constexpr int in_itself = 0;
    static constexpr int in_program = -1;
    static constexpr int in_any_file = -2;
    static constexpr int in_weak_definitions = -3;

    struct Library {
        std::string name;
        Need::Kind kind = Need::Kind::direct;
    };
    struct Import {
        std::string name;
        int ordinal = in_any_file;
        auto operator<=>(const Import&) const = default;
    };

    /// The architecture of this slice, and those of all slices of the file.
    std::string machine;
    std::vector<std::string> slices;
    int bits = 64;
    Type type = Type::library;
    std::string install_name;
    /// The libraries in the order of their ordinals. The lazy ones come last.
    std::vector<Library> libraries;
    std::vector<std::string> run_paths;
    /// The DYLD_ variables that a program sets for itself, as NAME=VALUE.
    std::vector<std::string> variables;
    /// The systems that the file was built for, such as "macOS". Old files name none.
    std::vector<std::string> platforms;
    /// These releases of macOS are packed as 0xXXXXYYZZ, and are 0 if the file does not say.
    std::uint32_t minimum_macos = 0;
    std::uint32_t macos_sdk = 0;
    /// Whether a program's signature or its __RESTRICT segment bars the DYLD_ variables.
    bool is_restricted = false;

    // The fields from here on are read only with Detail::symbols.
    std::map<Import, Binding> imports;
    /// Each export, with the place where it is really defined: `in_itself` unless it is
    /// re-exported. The name is empty unless it changes on the way.
    std::unordered_map<std::string, Import> exports;

    bool is_python_extension() const;
    /// Returns why the slice cannot be loaded into a process of this architecture and platform, in
    /// words that follow its path, or an empty string if it can.
    std::string mismatch(const std::string& process_machine, const std::string& platform) const;
};

/// Parses the slice that suits `machine`, as MachoLayout chooses it, or throws BadFile.
MachoFile read_macho(Input& input, Detail detail, const std::string& machine);

/// Fills in the imports and exports of a file whose libraries are known.
void read_macho_symbols(const MachoLayout& layout, MachoFile& file);

/// Adds an import, or tightens its binding. Throws BadFile if its ordinal names no library.
void add_macho_import(Input& input, MachoFile& file, std::string_view name, std::int64_t ordinal,
                      MachoFile::Binding binding);

/// Returns a symbol as C and dlsym spell it.
inline std::string_view without_underscore(std::string_view symbol) {
    return symbol.substr(symbol.starts_with('_') ? 1 : 0);
}

}  // namespace anycl::binary
