// An ELF file as the dynamic linker sees it: through its segments, never its sections.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "binary/input.hpp"
#include "binary/machines.hpp"

namespace anycl::binary {

struct ElfFile {
    struct Export {
        std::string_view version;
        /// Only a reference that names the version, or that predates versions, can bind to a hidden
        /// one.
        bool hidden = false;
        /// Whether the symbol's version is the file's first.
        bool oldest = false;
    };
    struct Import {
        std::string_view name;
        std::string_view version;
        /// The library that had the version when the file was linked.
        std::string_view library;
        bool weak = false;
        /// Whether the symbol is only ever called, so that binding can wait for the first call.
        bool lazy = false;
    };
    struct VersionNeed {
        std::string_view library;
        std::string_view version;
        bool weak = false;
    };

    /// The architecture. Files can share a process only if theirs is the same.
    std::string machine;
    Machine abi;
    bool is_program = false;
    bool binds_now = false;
    bool skips_system_folders = false;
    std::string interpreter;
    std::string soname;
    std::vector<std::string> needs;
    /// The RPATH. It is empty if there is a RUNPATH, which disables it.
    std::string rpath;
    std::optional<std::string> runpath;

    // The fields from here on are read only with Detail::symbols. The views point into `strings`.
    std::unique_ptr<const std::string> strings;
    std::vector<std::string_view> versions;
    std::vector<VersionNeed> version_needs;
    std::unordered_multimap<std::string_view, Export> exports;
    std::vector<Import> imports;

    bool satisfies(const Import& import) const;
    bool has_version(std::string_view version) const;
};

/// Parses an ELF file, or throws BadFile.
ElfFile read_elf(Input& input, Detail detail);

}  // namespace anycl::binary
