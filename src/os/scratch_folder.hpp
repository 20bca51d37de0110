#pragma once

#include <memory>
#include <string>

namespace anycl::os {

/// A new private folder, removed with all that it holds. It also goes if a signal ends the process,
/// SIGKILL included, or on Windows if the console does.
class ScratchFolder {
public:
    /// Tries the usual places in turn, since the one that TMPDIR names may be what is broken.
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    /// Returns the folder's path, which is empty if no place was usable.
    const std::string& path() const { return path_; }

private:
    class Watcher;

    std::string path_;
    std::unique_ptr<Watcher> watcher_;
};

}  // namespace anycl::os
