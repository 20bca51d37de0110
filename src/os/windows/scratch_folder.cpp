#include "os/scratch_folder.hpp"

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// A link goes, and what it leads to stays.
void remove_tree(const std::string& path) {
    const auto native = to_native_path(path);
    const DWORD attributes = GetFileAttributesW(native.c_str());
    if ((attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT)) ==
        FILE_ATTRIBUTE_DIRECTORY) {
        for (const auto& name : list_folder(path).value) remove_tree(join(path, name));
    }
    if (!DeleteFileW(native.c_str())) RemoveDirectoryW(native.c_str());
}

}  // namespace

ScratchFolder::ScratchFolder() {
    const auto environment = current_environment();
    for (const char* variable : {"TMP", "TEMP", "LOCALAPPDATA", "USERPROFILE"}) {
        const auto place = environment.get(variable);
        for (int attempt = 0; is_absolute(place) && attempt < 100; ++attempt) {
            auto folder = join(place, text::concat("anycl-", process_id(), '-', attempt));
            if (CreateDirectoryW(to_native_path(folder).c_str(), nullptr)) {
                path_ = std::move(folder);
                return;
            }
            if (GetLastError() != ERROR_ALREADY_EXISTS) break;
        }
    }
}

ScratchFolder::~ScratchFolder() {
    if (!path_.empty()) remove_tree(path_);
}

}  // namespace anycl::os
