#include "os/scratch_folder.hpp"

#include <mutex>
#include <set>

#include "os/files.hpp"
#include "os/paths.hpp"
#include "os/self.hpp"
#include "os/windows/win32.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

/// Removes a file or a whole folder, and follows no link.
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

/// Ctrl-C, Ctrl-Break and closing the console end a process without running its destructors.
class ScratchFolder::Watcher {
public:
    explicit Watcher(std::string folder) : folder_(std::move(folder)) {
        const std::scoped_lock lock(watched().mutex);
        watched().folders.insert(folder_);
    }
    ~Watcher() {
        const std::scoped_lock lock(watched().mutex);
        watched().folders.erase(folder_);
    }
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

private:
    struct Watched {
        Watched() { SetConsoleCtrlHandler(remove_folders, TRUE); }

        std::mutex mutex;
        std::set<std::string> folders;
    };

    /// The set is leaked, as the handler runs on a thread of its own and may do so during the exit.
    static Watched& watched() {
        static auto* const all = new Watched;
        return *all;
    }

    static BOOL WINAPI remove_folders(DWORD) {
        const std::scoped_lock lock(watched().mutex);
        for (const auto& folder : watched().folders) remove_tree(folder);
        return FALSE;  // The next handler ends the process.
    }

    std::string folder_;
};

ScratchFolder::ScratchFolder() {
    const auto environment = current_environment();
    for (const char* variable : {"TMP", "TEMP", "LOCALAPPDATA", "USERPROFILE"}) {
        const auto place = environment.get(variable);
        for (int attempt = 0; is_absolute(place) && attempt < 100; ++attempt) {
            auto folder = join(place, text::concat("anycl-", process_id(), '-', attempt));
            if (CreateDirectoryW(to_native_path(folder).c_str(), nullptr)) {
                path_ = std::move(folder);
                watcher_ = std::make_unique<Watcher>(path_);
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
