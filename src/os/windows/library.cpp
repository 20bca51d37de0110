#include "os/library.hpp"

#include <algorithm>
#include <span>

#include "os/library_search.hpp"
#include "os/paths.hpp"
#include "os/windows/win32.hpp"
#include "os/windows_setup.hpp"
#include "text/strings.hpp"

// This header needs <windows.h> first.
#include <psapi.h>

namespace anycl::os {
namespace {

HMODULE module_at(const void* address, DWORD flags) {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags,
                       static_cast<const wchar_t*>(address), &module);
    return module;
}

HMODULE own_module(DWORD flags) { return module_at(reinterpret_cast<void*>(&module_at), flags); }

/// Loads a DLL. Its dependencies come from its own folder, the program's, those that the program
/// has added, and System32.
HMODULE load(const std::string& path) {
    const NoDialogs quiet;
    if (is_bare_name(path))
        return LoadLibraryExW(to_utf16(path).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return LoadLibraryExW(to_native_path(path).c_str(), nullptr,
                          LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

/// Some drivers count on PATH for their dependencies. Windows' own search of it would take in the
/// working directory too, so its folders are added for this one load.
HMODULE load_with_path(const std::string& path) {
    std::vector<DLL_DIRECTORY_COOKIE> added;
    auto folders = LibrarySearch::current().system_folders;
    // In practice the folder that was added last is searched first.
    std::ranges::reverse(folders);
    for (const auto& folder : folders) {
        if (auto cookie = AddDllDirectory(to_native_path(folder).c_str())) added.push_back(cookie);
    }
    HMODULE module = load(path);
    const DWORD error = GetLastError();
    std::ranges::for_each(added, RemoveDllDirectory);
    SetLastError(error);
    return module;
}

std::string why_not_loaded(const std::string& path, DWORD error) {
    if (error == ERROR_MOD_NOT_FOUND && is_file(path)) {
        return text::concat(
            "a DLL that it needs is missing (error ", error, ')',
            is_elevated() ? "; an elevated process searches only the system's PATH" : "");
    }
    if (error == ERROR_PROC_NOT_FOUND)
        return text::concat("a DLL that it needs lacks a function (error ", error, ')');
    return error_text(error);
}

Module describe_module(HMODULE handle) {
    const auto base = reinterpret_cast<std::uintptr_t>(handle);
    const auto* headers = reinterpret_cast<const IMAGE_NT_HEADERS*>(
        base + reinterpret_cast<const IMAGE_DOS_HEADER*>(base)->e_lfanew);
    Module module{handle == GetModuleHandleW(nullptr) ? "" : module_path(handle),
                  {{base, base + headers->OptionalHeader.SizeOfImage}},
                  base};
    for (const auto& section :
         std::span(IMAGE_FIRST_SECTION(headers), headers->FileHeader.NumberOfSections)) {
        if ((section.Characteristics & IMAGE_SCN_MEM_EXECUTE) == 0) continue;
        const auto begin = base + section.VirtualAddress;
        module.segments.push_back({begin, begin + section.Misc.VirtualSize, true});
    }
    return module;
}

void* export_of(HMODULE module, const char* name) {
    return module ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}

}  // namespace

Outcome<Library> Library::open(const std::string& path, Scope) {
    // Drivers and layers keep pointers into this code, so FreeLibrary() must no longer unmap it.
    own_module(GET_MODULE_HANDLE_EX_FLAG_PIN);
    Library library;
    library.handle_ = load(path);
    if (!library.handle_ && GetLastError() == ERROR_MOD_NOT_FOUND)
        library.handle_ = load_with_path(path);
    if (library.handle_) return {library};
    return {.error = why_not_loaded(path, GetLastError())};
}

void* Library::symbol(const char* name) const {
    return export_of(static_cast<HMODULE>(handle_), name);
}

void* global_symbol(const char* name) { return export_of(GetModuleHandleW(nullptr), name); }

std::vector<Module> loaded_modules() {
    std::vector<HMODULE> handles;
    for (DWORD needed = 256 * sizeof(HMODULE); needed > handles.size() * sizeof(HMODULE);) {
        handles.assign(needed / sizeof(HMODULE), nullptr);
        if (!K32EnumProcessModules(GetCurrentProcess(), handles.data(), needed, &needed)) break;
    }
    std::vector<Module> modules;
    for (HMODULE listed : handles) {
        // The reference keeps another thread from unloading the module meanwhile.
        HMODULE held = listed ? module_at(listed, 0) : nullptr;
        if (!held) continue;
        modules.push_back(describe_module(held));
        FreeLibrary(held);
    }
    return modules;
}

std::string own_module_path() {
    return real_path(module_path(own_module(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT)));
}

std::vector<const void*> callers(std::size_t most) {
    std::vector<void*> frames(most);
    const auto count =
        RtlCaptureStackBackTrace(0, static_cast<DWORD>(frames.size()), frames.data(), nullptr);
    return {frames.begin(), frames.begin() + count};
}

}  // namespace anycl::os
