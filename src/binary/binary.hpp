// Works out which libraries a program or library needs, and which files the system's dynamic linker
// would give it. ELF, PE and Mach-O files of any processor are read on any host, and nothing is
// ever run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/environment.hpp"
#include "os/files.hpp"

namespace anycl::binary {

enum class Format { elf, pe, macho };

/// The imports and exports of one file. Symbols are spelled as for dlsym, so Mach-O's lose their
/// leading underscore.
struct Interface {
    struct Export {
        std::string name;
        std::string version;
        auto operator<=>(const Export&) const = default;
    };

    Format format = Format::elf;
    /// The architecture, such as "x86-64", "i386" or "aarch64". Apple's x86_64 and arm64 go by
    /// these names too.
    std::string machine;
    int bits = 64;
    bool is_program = false;
    /// The soname, or Mach-O's install name.
    std::string soname;
    std::vector<std::string> needs;
    /// The symbol versions that the file defines, such as OPENCL_1.2.
    std::vector<std::string> versions;
    /// The exports, sorted by name.
    std::vector<Export> exports;
    std::vector<std::string> imports;
    /// For Mach-O, the architecture of each slice. A thin file has one.
    std::vector<std::string> slices;

    bool defines(std::string_view name) const;
};

/// `machine` chooses among the slices of a universal file, as Process::machine does. If none fits,
/// the usual one is read.
os::Outcome<Interface> read_interface(const std::string& path, const std::string& machine = {});

/// The orders in which Windows searches for a DLL. See docs/deps.md.
enum class LoadMode { standard, unsafe, altered, dll_directory, search_flags, packaged };

/// The process into which a file is loaded. Paths here and in a Graph are this machine's, so they
/// include `root`. Paths in the environment and inside files are taken to lie below `root`.
struct Process {
    /// The program that opens the file with dlopen or LoadLibrary. If there is none, a Python
    /// extension gets the interpreter in whose folders it lies.
    std::string host;
    os::Environment environment;
    /// The files that are mapped already. Each wins over every search for its name.
    std::vector<std::string> loaded;
    /// The sysroot, which stands for / or C:\. Without one, a PE file on Windows is resolved
    /// against the running system.
    std::string root;
    std::string working_folder;
    /// For ELF, whether the host uses RTLD_LAZY, as OpenCL loaders do for drivers, and not
    /// RTLD_NOW, as Python does for modules.
    bool opens_lazily = false;

    /// For PE, the search order. If it is not set, it is inferred from the files.
    std::optional<LoadMode> mode;
    /// For PE, the entries of PATH. If there are none, the running system uses those of
    /// `environment`.
    std::vector<std::string> path;
    /// For PE, the folders from AddDllDirectory, SetDllDirectory or the package graph.
    std::vector<std::string> dll_folders;

    /// For Mach-O, the architecture of the process, such as "x86-64" under Rosetta. A file without
    /// it is unusable. If it is empty, the files decide, and aarch64 wins if they have both.
    std::string machine;
    /// For Mach-O, the release of macOS, such as "13.6". If it is empty, it is read from the tree.
    std::string system_version;
};

/// How a file was found.
enum class FoundBy {
    missing,
    given,
    loaded,
    /// The file was not looked at: it is part of Windows, or of a host that is not known.
    assumed,
    system_folder,
    /// The copy lies nearby, in a folder that the dynamic linker does not search.
    unsearched,
    // ELF
    interpreter,
    own_path,
    rpath,
    library_path,
    runpath,
    cache,
    // PE
    redirection,
    side_by_side,
    known_dll,
    program_folder,
    library_folder,
    dll_folder,
    windows_folder,
    working_folder,
    path,
    // Mach-O, which also has own_path and working_folder
    /// The file is part of macOS, and has no path. Its symbols are not checked.
    shared_cache,
    /// The file would be in a folder of the Mac, whose files are not at hand.
    not_checked,
    /// Only the program that loads the file can lead to it, and none is known.
    left_to_host,
    /// The name starts with @rpath, @loader_path or @executable_path.
    run_path,
    loader_path,
    executable_path,
    dyld_library_path,
    dyld_framework_path,
    fallback_path,
};

/// A file that has the name searched for.
struct Copy {
    std::string path;
    FoundBy found_by = FoundBy::missing;
    /// For RPATH, RUNPATH and LC_RPATH, the file that holds the entry.
    std::string named_by;
    /// Why the copy cannot be loaded, in words that follow its path: "is for i386, not x86-64".
    std::string defect;

    /// Returns how the copy was found, such as "LD_LIBRARY_PATH" or "RPATH of python3".
    std::string how() const;
};

/// One dependency of a module, which is an edge of the graph.
struct Need {
    enum class Kind { direct, preloaded, delayed, forwarded, weak, reexported, upward, lazy };

    /// The name as the importing file spells it. For an API set, that is not the module's name.
    std::string name;
    std::size_t module = 0;
    Kind kind = Kind::direct;
};

struct Module {
    std::string name;
    /// The copy that the search chose. It has no path if it is missing or was not looked at.
    Copy file;
    /// The other copies, in the order of the search. Those with a defect were passed over.
    std::vector<Copy> shadowed;
    std::vector<Need> needs;
    /// Whether the host has loaded the module before it opens the file.
    bool in_host = false;
    /// For Mach-O, the first paths at which a library that is not found was looked for.
    std::vector<std::string> tried;
    /// For Mach-O, the oldest macOS that the file was built for, such as "11.0", if it says.
    std::string minimum_system;
};

struct Problem {
    enum class Kind {
        missing_library,
        /// The library's `file.defect` says why.
        unusable_library,
        missing_version,
        missing_symbol,
        /// Symbol versions are asked of a library that has none.
        unversioned_library,
        /// The file was built for the macOS of `version`, which is later than the one examined.
        newer_system,
    };
    enum class Effect { stops_load, stops_call, none };

    Kind kind = Kind::missing_library;
    Effect effect = Effect::stops_load;
    std::size_t needed_by = 0;
    /// The module at fault. It is unset only for a symbol that is tied to no one library.
    std::optional<std::size_t> library;
    /// The symbol's name as the file spells it, such as _clFinish in Mach-O, or "#7" for an
    /// ordinal.
    std::string symbol;
    std::string version;
    /// The path of a shadowed copy that has all that is asked of `library`, if there is one.
    std::string would_do;
};

struct Graph {
    Format format = Format::elf;
    /// The architecture, or empty if the file is too damaged to tell.
    std::string machine;
    /// The modules in the order of loading, so the host, if any, is the first.
    std::vector<Module> modules;
    /// The index of the module that was asked about.
    std::size_t root = 0;
    std::vector<Problem> problems;
    /// The symbols that a plugin without a host is trusted to get from one.
    std::vector<std::string> left_to_host;
    /// For PE, the search order, and why it was chosen.
    std::optional<LoadMode> mode;
    std::string mode_reason;
    /// For PE and Mach-O, whether the graph was resolved against the system that is running.
    bool is_live = false;
    /// For Mach-O, the architecture of each slice of the root's file.
    std::vector<std::string> slices;
    /// For Mach-O, the variables that the program never sees, as it is restricted.
    std::vector<std::string> ignored_variables;
    /// For Mach-O, the symbols that name no library, and that only an unread one can define.
    std::vector<std::string> unchecked_symbols;
    /// For Mach-O, the system that the first module was built for, such as "macOS" or "iOS".
    std::string platform;
    /// For Mach-O, whether the first module is a program.
    bool has_program = false;

    bool loads() const;
    bool has_host() const { return modules.front().in_host; }
    /// Returns the first module whose name starts with `prefix`, in any letter case.
    std::optional<std::size_t> find(std::string_view prefix) const;
    /// For PE, returns the module in whose folder the search for `library` starts, so that a copy
    /// there wins.
    const Module& first_searched_for(std::size_t library) const;
    /// Returns the modules on a shortest path from the root, or else from the host, to `module`.
    std::vector<std::size_t> chain_to(std::size_t module) const;
};

/// Resolves the dependencies of the program or library at `path`. The error is a whole sentence,
/// for a file or host that is absent or not a binary. A damaged file is a Problem instead.
os::Outcome<Graph> resolve(const std::string& path, const Process& process = {});

/// Resolves `name` as dlopen or LoadLibrary would in `process.host`, which must be given. If no
/// file is found, the root's `found_by` is `missing`.
os::Outcome<Graph> resolve_name(const std::string& name, const Process& process);

/// These give the names in JSON and on the command line.
std::string_view name_of(Format format);
std::string_view name_of(FoundBy found_by);
std::string_view name_of(LoadMode mode);
std::vector<std::string> load_mode_names();
std::optional<LoadMode> parse_load_mode(std::string_view name);
/// Returns the name used here for an architecture of macOS, which may be spelled as Apple does.
std::optional<std::string> parse_macos_machine(std::string_view name);
/// Packs a release such as "13.6" as Mach-O does, so that releases can be compared.
std::optional<std::uint32_t> parse_macos_version(std::string_view release);

}  // namespace anycl::binary
