#pragma once

#include <string>

namespace anycl::os {

/// A new private folder, removed with all that it holds.
class ScratchFolder {
public:
    /// Tries the usual places in turn, since the one that TMPDIR names may be what is broken.
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    /// Empty if no place would do.
    const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace anycl::os
