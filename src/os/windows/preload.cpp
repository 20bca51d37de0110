#include "os/windows/preload.hpp"

#include <algorithm>
#include <vector>

#include <winternl.h>

#include "os/paths.hpp"

namespace anycl::os {
namespace {

/// Returns the DLL's path in the system's code page, as an import needs it. The result is empty if
/// even the short path cannot be spelt in it.
std::string import_name_of(const std::string& dll) {
    const auto short_folder = fetch_text([&dll](wchar_t* buffer, DWORD capacity) {
        return GetShortPathNameW(to_native_path(parent(dll)).c_str(), buffer, capacity);
    });
    for (const auto& path : {dll, join(from_native_path(short_folder), file_name(dll))}) {
        const auto wide = to_utf16(path);
        std::string name(MAX_PATH, '\0');
        std::wstring back(MAX_PATH, L'\0');
        if (is_absolute(path) &&
            WideCharToMultiByte(CP_ACP, 0, wide.c_str(), -1, name.data(), MAX_PATH, nullptr,
                                nullptr) &&
            MultiByteToWideChar(CP_ACP, 0, name.c_str(), -1, back.data(), MAX_PATH) &&
            back.substr(0, back.find(L'\0')) == wide) {
            return name.substr(0, name.find('\0'));
        }
    }
    return {};
}

/// The program as it is mapped in the child. Addresses are relative to its base.
class MappedProgram {
public:
    explicit MappedProgram(HANDLE process) : process_(process) {
        const auto query =
            reinterpret_cast<decltype(&NtQueryInformationProcess)>(reinterpret_cast<void*>(
                GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "NtQueryInformationProcess")));
        PROCESS_BASIC_INFORMATION basics{};
        if (query) query(process, ProcessBasicInformation, &basics, sizeof basics, nullptr);
        // The image's base is the third word of the process environment block.
        base_ = read<std::uintptr_t>(reinterpret_cast<std::uintptr_t>(basics.PebBaseAddress) +
                                     2 * sizeof(void*));
    }

    /// Returns zeros if the memory cannot be read.
    template <typename Record>
    Record read(std::uintptr_t address) const {
        Record record{};
        ReadProcessMemory(process_, at(address), &record, sizeof record, nullptr);
        return record;
    }

    bool write(std::uintptr_t address, const void* bytes, std::size_t size) const {
        DWORD protection = 0;
        return VirtualProtectEx(process_, at(address), size, PAGE_READWRITE, &protection) &&
               WriteProcessMemory(process_, at(address), bytes, size, nullptr) &&
               VirtualProtectEx(process_, at(address), size, protection, &protection);
    }

    /// Allocates memory above `address`, near enough for a 32-bit RVA. Returns zero if there is
    /// none.
    DWORD allocate_above(std::uintptr_t address, std::size_t size) const {
        constexpr std::uintptr_t granule = 64 << 10;
        for (MEMORY_BASIC_INFORMATION region{}; address < INT32_MAX; address += region.RegionSize) {
            address = (address + granule - 1) / granule * granule;
            if (VirtualQueryEx(process_, at(address), &region, sizeof region) == 0) break;
            if (region.State == MEM_FREE &&
                VirtualAllocEx(process_, at(address), size, MEM_RESERVE | MEM_COMMIT,
                               PAGE_READWRITE)) {
                return static_cast<DWORD>(address);
            }
        }
        return 0;
    }

private:
    void* at(std::uintptr_t address) const { return reinterpret_cast<void*>(base_ + address); }

    HANDLE process_;
    std::uintptr_t base_ = 0;
};

/// All that the new import needs. The longer table of imports follows it.
struct NewImport {
    std::uintptr_t wanted[2] = {IMAGE_ORDINAL_FLAG | 1, 0};
    std::uintptr_t bound[2] = {IMAGE_ORDINAL_FLAG | 1, 0};
    char name[MAX_PATH]{};
};

std::vector<IMAGE_IMPORT_DESCRIPTOR> imports_at(const MappedProgram& program, DWORD address) {
    std::vector<IMAGE_IMPORT_DESCRIPTOR> imports;
    for (; address != 0; address += sizeof(IMAGE_IMPORT_DESCRIPTOR)) {
        const auto entry = program.read<IMAGE_IMPORT_DESCRIPTOR>(address);
        if (entry.Name == 0) break;
        imports.push_back(entry);
    }
    return imports;
}

/// Returns the section that holds `address`. Without an IAT entry, Windows makes the import table's
/// section writable to bind the imports.
IMAGE_DATA_DIRECTORY section_of(const MappedProgram& program, std::uintptr_t sections, int count,
                                DWORD address) {
    for (int i = 0; i < count; ++i) {
        const auto section =
            program.read<IMAGE_SECTION_HEADER>(sections + i * sizeof(IMAGE_SECTION_HEADER));
        if (address - section.VirtualAddress < section.SizeOfRawData)
            return {section.VirtualAddress, section.SizeOfRawData};
    }
    return {};
}

}  // namespace

std::string preload(HANDLE suspended_child, const std::string& dll) {
    const auto name = import_name_of(dll);
    if (name.empty()) return "the system's code page cannot spell the path " + dll;

    const MappedProgram program(suspended_child);
    const DWORD start = program.read<IMAGE_DOS_HEADER>(0).e_lfanew;
    auto headers = program.read<IMAGE_NT_HEADERS>(start);
    auto& tables = headers.OptionalHeader.DataDirectory;
    if (headers.Signature != IMAGE_NT_SIGNATURE) return "its memory cannot be read";
    if (headers.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR_MAGIC ||
        headers.OptionalHeader.NumberOfRvaAndSizes < IMAGE_NUMBEROF_DIRECTORY_ENTRIES) {
        return "its PE headers are of another word size, or lack data directories";
    }
    if (tables[IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].VirtualAddress != 0)
        return "it is a .NET program, whose imports Windows does not read";

    const DWORD old_table = tables[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    auto imports = imports_at(program, old_table);
    const auto size = static_cast<DWORD>((imports.size() + 2) * sizeof(IMAGE_IMPORT_DESCRIPTOR));
    const DWORD place =
        program.allocate_above(headers.OptionalHeader.SizeOfImage, sizeof(NewImport) + size);
    if (place == 0) return "it has no free memory near its code";

    NewImport added;
    std::ranges::copy(name, added.name);
    IMAGE_IMPORT_DESCRIPTOR first{};
    first.OriginalFirstThunk = place + DWORD{offsetof(NewImport, wanted)};
    first.FirstThunk = place + DWORD{offsetof(NewImport, bound)};
    first.Name = place + DWORD{offsetof(NewImport, name)};
    imports.insert(imports.begin(), first);
    imports.emplace_back();

    const DWORD new_table = place + DWORD{sizeof added};
    tables[IMAGE_DIRECTORY_ENTRY_IMPORT] = {new_table, size};
    // Addresses that were bound ahead of time would be those of the other DLL.
    tables[IMAGE_DIRECTORY_ENTRY_BOUND_IMPORT] = {};
    if (tables[IMAGE_DIRECTORY_ENTRY_IAT].VirtualAddress == 0) {
        const auto sections = start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                              headers.FileHeader.SizeOfOptionalHeader;
        tables[IMAGE_DIRECTORY_ENTRY_IAT] =
            section_of(program, sections, headers.FileHeader.NumberOfSections, old_table);
    }
    const bool written = program.write(place, &added, sizeof added) &&
                         program.write(new_table, imports.data(), size) &&
                         program.write(start, &headers, sizeof headers);
    return written ? "" : "its memory cannot be written: " + error_text();
}

}  // namespace anycl::os
