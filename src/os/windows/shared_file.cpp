#include "os/shared_file.hpp"

#include "os/windows/win32.hpp"

namespace anycl::os {
namespace {

/// The lock covers a byte past the end, where it hinders nobody.
bool lock_after(HANDLE file, std::size_t size) {
    return LockFile(file, static_cast<DWORD>(size), 0, 1, 0) != 0;
}

bool has_size(HANDLE file, std::size_t size) {
    LARGE_INTEGER actual{};
    return GetFileSizeEx(file, &actual) && actual.QuadPart == static_cast<LONGLONG>(size);
}

}  // namespace

SharedFile::SharedFile(const std::string& path, std::size_t size, Mode mode) : size_(size) {
    Handle file(CreateFileW(to_native_path(path).c_str(), GENERIC_READ | GENERIC_WRITE,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            mode == Mode::create ? CREATE_NEW : OPEN_EXISTING,
                            FILE_ATTRIBUTE_TEMPORARY, nullptr));
    if (!file || !(mode == Mode::create ? lock_after : has_size)(file.get(), size)) return;
    const Handle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READWRITE, 0,
                                            static_cast<DWORD>(size), nullptr));
    if (mapping) data_ = MapViewOfFile(mapping.get(), FILE_MAP_WRITE, 0, 0, size);
    handle_ = reinterpret_cast<std::intptr_t>(file.release());
}

SharedFile::~SharedFile() {
    if (data_) UnmapViewOfFile(data_);
    if (handle_ != -1) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

bool SharedFile::is_abandoned() const {
    return lock_after(reinterpret_cast<HANDLE>(handle_), size_);
}

}  // namespace anycl::os
