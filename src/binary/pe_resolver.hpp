// Windows' loader on paper.
#pragma once

#include "binary/disk.hpp"
#include "binary/pe_file.hpp"
#include "os/windows_setup.hpp"

namespace anycl::binary {

using PeShelf = Shelf<PeFile, read_pe>;

/// A process with all filled in that the files tell, and with this machine's paths throughout.
struct PeProcess : Process {
    std::string mode_reason;
    /// Set if the process would run on this very Windows.
    std::optional<os::DllRules> live;
    /// From SetDllDirectory, in the altered mode, which ignores `dll_folders`.
    std::vector<std::string> set_dll_folders;
    /// Where the user may believe that a DLL would be found.
    std::vector<std::string> nearby_folders;
};

/// `path` is empty for a DLL that the host opens by name.
PeProcess complete_pe_process(const std::string& path, const Process& given, Disk& disk,
                              PeShelf& shelf);

/// Whether this is the interpreter's DLL, such as python38.dll or python3.dll. In lower case.
bool is_python_dll(std::string_view name);

/// `target` is a path, or, with `by_name`, what the host passes to LoadLibrary. Throws BadFile.
Graph resolve_pe(const std::string& target, bool by_name, const Process& process);

}  // namespace anycl::binary
