#include "os/library_file.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "os/files.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

// The linker defines this in every module: the header of the file that holds this code.
extern "C" IMAGE_DOS_HEADER __ImageBase;  // NOLINT(bugprone-reserved-identifier)

namespace anycl::os {
namespace {

using State = LibraryFile::State;

const IMAGE_NT_HEADERS& own_headers() {
    return *reinterpret_cast<const IMAGE_NT_HEADERS*>(
        reinterpret_cast<std::uintptr_t>(&__ImageBase) + __ImageBase.e_lfanew);
}

/// A PE file, read as if it were of this program's word size. Bytes past its end read as zeros.
class Image {
public:
    explicit Image(const std::string& path) : file(path) {
        const std::uint64_t start = static_cast<DWORD>(read<IMAGE_DOS_HEADER>(0).e_lfanew);
        headers = read<IMAGE_NT_HEADERS>(start);
        if (headers.Signature != IMAGE_NT_SIGNATURE) return;
        headers_end = start + offsetof(IMAGE_NT_HEADERS, OptionalHeader) +
                      headers.FileHeader.SizeOfOptionalHeader;
        for (int i = 0; i < headers.FileHeader.NumberOfSections && headers_end < file.size(); ++i) {
            sections.push_back(read<IMAGE_SECTION_HEADER>(headers_end));
            headers_end += sizeof(IMAGE_SECTION_HEADER);
        }
    }

    template <typename Record>
    Record read(std::uint64_t offset) const {
        Record record{};
        const auto bytes = file.read(offset, sizeof record).value;
        std::memcpy(&record, bytes.data(), bytes.size());
        return record;
    }

    std::uint64_t offset_of(DWORD address) const {
        for (const auto& section : sections) {
            if (address - section.VirtualAddress < section.SizeOfRawData)
                return std::uint64_t{section.PointerToRawData} + (address - section.VirtualAddress);
        }
        return file.size();
    }

    IMAGE_DATA_DIRECTORY exports() const {
        return headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT];
    }

    bool is_cut() const {
        const auto ends_late = [this](const IMAGE_SECTION_HEADER& section) {
            // The last section's padding may be missing.
            const auto stored = std::min(section.SizeOfRawData, section.Misc.VirtualSize);
            return std::uint64_t{section.PointerToRawData} + stored > file.size();
        };
        return headers_end >= file.size() || std::ranges::any_of(sections, ends_late);
    }

    InputFile file;
    IMAGE_NT_HEADERS headers{};
    std::uint64_t headers_end = 0;
    std::vector<IMAGE_SECTION_HEADER> sections;
};

LibraryFile inspect_headers(const IMAGE_NT_HEADERS& headers) {
    const auto magic = headers.OptionalHeader.Magic;
    if (magic != IMAGE_NT_OPTIONAL_HDR32_MAGIC && magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC)
        return {State::invalid, "has a damaged header"};
    if (magic != IMAGE_NT_OPTIONAL_HDR_MAGIC) {
        return {State::foreign,
                text::concat("is a ", magic == IMAGE_NT_OPTIONAL_HDR32_MAGIC ? 32 : 64,
                             "-bit library, and this is a ", sizeof(void*) * 8, "-bit program")};
    }
    if (headers.FileHeader.Machine != own_headers().FileHeader.Machine) {
        return {State::foreign, text::concat("is built for another processor (PE machine ",
                                             headers.FileHeader.Machine, ")")};
    }
    if ((headers.FileHeader.Characteristics & IMAGE_FILE_DLL) == 0)
        return {State::invalid, "is a program, not a DLL"};
    return {};
}

}  // namespace

LibraryFile inspect_library(const std::string& path) {
    const Image image(path);
    const auto start = image.file.read(0, 4);
    if (!start) return {is_file(path) ? State::unreadable : State::invalid, start.error};
    if (start.value.empty()) return {State::invalid, "is empty"};
    if (start.value == "\177ELF") return {State::foreign, "is a Linux library"};
    if (!start.value.starts_with("MZ") || image.headers.Signature != IMAGE_NT_SIGNATURE)
        return {State::invalid, "is not a DLL"};
    if (image.is_cut()) {
        return {State::invalid,
                text::concat("is truncated: it ends after ", image.file.size(), " bytes")};
    }
    if (auto verdict = inspect_headers(image.headers); verdict.state != State::loadable)
        return verdict;
    const auto table =
        image.read<IMAGE_EXPORT_DIRECTORY>(image.offset_of(image.exports().VirtualAddress));
    const auto name = image.file.read(image.offset_of(table.Name), MAX_PATH).value;
    return {.soname = name.substr(0, name.find('\0'))};
}

bool mentions_symbol(const std::string& path, const std::string& name) {
    // Linkers put the exported names within the export table's extent.
    const Image image(path);
    const auto [address, size] = image.exports();
    const auto table = image.file.read(image.offset_of(address), std::min<DWORD>(size, 64 << 20));
    return text::contains(table.value, name + '\0');
}

}  // namespace anycl::os
