// Simulates Windows' DLL loader.
#pragma once

#include "binary/file_system.hpp"
#include "binary/pe_file.hpp"
#include "os/windows_setup.hpp"

namespace anycl::binary {

using PeFileCache = FileCache<PeFile, read_pe>;

/// A Process, completed with what the files imply, and with this machine's paths throughout.
struct PeProcess : Process {
    std::string mode_reason;
    /// The running system's rules, if the process would run on this very Windows.
    std::optional<os::DllRules> live;
    /// The folders from SetDllDirectory, for the altered mode, which ignores `dll_folders`.
    std::vector<std::string> set_dll_folders;
    /// The folders in which the user may wrongly believe that a DLL would be found.
    std::vector<std::string> nearby_folders;
};

/// `path` is empty for a DLL that the host opens by name.
PeProcess complete_pe_process(const std::string& path, const Process& given,
                              FileSystem& file_system, PeFileCache& file_cache);

/// Returns whether a lower-case name is the interpreter's DLL, such as python38.dll or python3.dll.
bool is_python_dll(std::string_view name);

/// Resolves `target`, which is a path or, with `by_name`, what the host passes to LoadLibrary.
/// Throws BadFile.
Graph resolve_pe(const std::string& target, bool by_name, const Process& process);

}  // namespace anycl::binary
