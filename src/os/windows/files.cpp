#include "os/files.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "os/windows/users.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// Lets others go on writing, renaming and deleting the file, and opens folders too.
Handle open_existing(const std::wstring& path, DWORD access, DWORD flags = 0) {
    const NoDialogs quiet;
    return Handle(CreateFileW(path.c_str(), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS | flags, nullptr));
}

/// Merely opening a pipe or a device such as CON or COM1 has effects, so the name must tell.
std::optional<FileKind> kind_by_name(const std::wstring& native) {
    const auto name = folded(to_utf8(native));
    if (!name.starts_with(R"(\\)")) return std::nullopt;
    const auto parts = text::split(name, "\\");
    if (parts.size() >= 2 && parts[1] == "pipe") return FileKind::fifo;
    if (parts.size() == 2 && parts[0] == ".") return FileKind::device;
    return std::nullopt;
}

/// Converts from units of 100 ns since 1601.
std::int64_t nanoseconds(LARGE_INTEGER time) {
    constexpr std::int64_t epoch = 116'444'736'000'000'000;
    return (std::clamp<std::int64_t>(time.QuadPart, epoch, epoch + INT64_MAX / 100) - epoch) * 100;
}

std::uint64_t from_halves(DWORD high, DWORD low) { return std::uint64_t{high} << 32 | low; }

std::string why_unreadable() {
    const DWORD error = GetLastError();
    const bool absent = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND ||
                        error == ERROR_INVALID_NAME;
    return absent ? "does not exist" : "cannot be read: " + error_text(error);
}

}  // namespace

std::optional<FileStatus> status(const std::string& path) {
    const auto native = to_native_path(path);
    if (const auto kind = kind_by_name(native)) return FileStatus{.kind = *kind};
    auto file = open_existing(native, FILE_READ_ATTRIBUTES | READ_CONTROL);
    if (!file && GetLastError() == ERROR_ACCESS_DENIED) file = open_existing(native, 0);
    // A Store app's alias, such as its python.exe, is a link that only CreateProcess follows.
    if (!file && GetLastError() == ERROR_CANT_ACCESS_FILE)
        file = open_existing(native, 0, FILE_FLAG_OPEN_REPARSE_POINT);
    if (!file) return std::nullopt;
    if (GetFileType(file.get()) != FILE_TYPE_DISK) return FileStatus{.kind = FileKind::device};

    BY_HANDLE_FILE_INFORMATION facts{};
    FILE_BASIC_INFO times{};
    if (!GetFileInformationByHandle(file.get(), &facts)) return std::nullopt;
    GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times);
    const bool folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return FileStatus{
        .kind = folder ? FileKind::folder : FileKind::regular,
        .id = {facts.dwVolumeSerialNumber, from_halves(facts.nFileIndexHigh, facts.nFileIndexLow)},
        .size = from_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
        .modified_ns = nanoseconds(times.LastWriteTime),
        .changed_ns = nanoseconds(times.ChangeTime),
        .owner = owner_of(file.get())};
}

bool is_executable(const std::string& path) {
    const auto name = folded(path);
    const auto dot = std::min(name.rfind('.'), name.size());
    return dot < name.size() && text::has_word(".exe .com .bat .cmd", name.substr(dot)) &&
           is_file(path);
}

std::optional<std::string> link_target(const std::string& path) {
    const auto native = to_native_path(path);
    if (kind_by_name(native)) return std::nullopt;
    const auto file = open_existing(native, 0, FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO facts{};
    // Other reparse points, such as OneDrive's, are files in their own right.
    const bool is_link =
        file &&
        GetFileInformationByHandleEx(file.get(), FileAttributeTagInfo, &facts, sizeof facts) &&
        (facts.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
        IsReparseTagNameSurrogate(facts.ReparseTag);
    return is_link ? std::optional(real_path(path)) : std::nullopt;
}

std::string real_path(const std::string& path) {
    const auto native = to_native_path(path);
    const auto file = kind_by_name(native) ? Handle() : open_existing(native, 0);
    if (!file) return path;
    const auto final_path = fetch_text([&file](wchar_t* buffer, DWORD capacity) {
        return GetFinalPathNameByHandleW(file.get(), buffer, capacity, VOLUME_NAME_DOS);
    });
    // Some RAM disks and network drives cannot answer.
    return from_native_path(final_path.empty() ? native : final_path);
}

std::string absolute_path(const std::string& path) {
    return from_native_path(to_native_path(path.empty() ? "." : path));
}

InputFile::InputFile(const std::string& path) {
    const auto facts = status(path);
    if (facts && facts->kind != FileKind::regular) {
        error_ = text::concat("is ", describe(facts->kind));
        return;
    }
    auto file = open_existing(to_native_path(path), GENERIC_READ);
    if (!file) error_ = path.empty() ? "does not exist" : why_unreadable();
    if (file) handle_ = reinterpret_cast<std::intptr_t>(file.release());
    if (facts) size_ = facts->size;
}

InputFile::~InputFile() {
    if (error_.empty()) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

Outcome<std::string> InputFile::read(std::uint64_t offset, std::size_t length) const {
    if (!error_.empty()) return {.error = error_};
    const auto wanted = std::min<std::uint64_t>(length, size_ - std::min(offset, size_));
    std::string bytes(static_cast<std::size_t>(wanted), '\0');
    for (std::size_t have = 0; have < bytes.size();) {
        OVERLAPPED position{};
        position.Offset = static_cast<DWORD>(offset + have);
        position.OffsetHigh = static_cast<DWORD>((offset + have) >> 32);
        const auto step = static_cast<DWORD>(std::min<std::size_t>(bytes.size() - have, 1 << 24));
        DWORD count = 0;
        if (!ReadFile(reinterpret_cast<HANDLE>(handle_), &bytes[have], step, &count, &position) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            return {.error = why_unreadable()};
        }
        if (count == 0) bytes.resize(have);
        have += count;
    }
    return {std::move(bytes)};
}

Outcome<std::vector<std::string>> list_folder(const std::string& path) {
    if (!is_folder(path)) return {.error = exists(path) ? "is not a folder" : "does not exist"};
    WIN32_FIND_DATAW entry{};
    HANDLE search = FindFirstFileExW(to_native_path(join(path, "*")).c_str(), FindExInfoBasic,
                                     &entry, FindExSearchNameMatch, nullptr, 0);
    if (search == INVALID_HANDLE_VALUE) {
        // An empty drive does not even have "." and "..".
        return {.error = GetLastError() == ERROR_FILE_NOT_FOUND ? "" : why_unreadable()};
    }
    std::vector<std::string> names;
    do {
        auto name = to_utf8(entry.cFileName);
        if (name != "." && name != "..") names.push_back(std::move(name));
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    std::ranges::sort(names);
    return {std::move(names)};
}

std::string write_file(const std::string& path, std::string_view bytes, FileMode) {
    if (const auto old = status(path); old && old->kind != FileKind::regular) {
        return text::concat("is ", describe(old->kind));
    }
    const auto target = real_path(path);
    // No two living threads of a machine have the same id.
    const auto temporary = to_native_path(
        join(parent(target), text::concat(".anycl-", GetCurrentThreadId(), '-', GetTickCount64())));
    Handle file(CreateFileW(temporary.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                            FILE_ATTRIBUTE_NORMAL, nullptr));
    if (!file) return "cannot be written: " + error_text();
    if (write_all(file.get(), bytes) && CloseHandle(file.release()) &&
        MoveFileExW(temporary.c_str(), to_native_path(target).c_str(), MOVEFILE_REPLACE_EXISTING)) {
        return {};
    }
    auto problem = "cannot be written: " + error_text();
    file = Handle();
    DeleteFileW(temporary.c_str());
    return problem;
}

std::string make_memory_file(std::string_view) { return {}; }

bool make_own_folders(const std::string& path) {
    // A new folder inherits its parent's access list, which in a profile admits its user alone.
    if (exists(path)) return is_folder(path);
    if (parent(path) == path || !make_own_folders(parent(path))) return false;
    return CreateDirectoryW(to_native_path(path).c_str(), nullptr) || is_folder(path);
}

void make_link(const std::string& path, const std::string& target) {
    // A symbolic link takes developer mode or an administrator, so callers must cope without it.
    constexpr DWORD allow_unprivileged = 2;
    CreateSymbolicLinkW(
        to_native_path(path).c_str(), to_utf16(target).c_str(),
        allow_unprivileged | (is_folder(target) ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0));
}

void remove_file(const std::string& path) { DeleteFileW(to_native_path(path).c_str()); }

}  // namespace anycl::os
