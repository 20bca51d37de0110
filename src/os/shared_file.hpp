// Memory that two processes share through a file. What one wrote survives its crash.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace anycl::os {

class SharedFile {
public:
    enum class Mode { create, open };

    /// Maps a file of exactly `size` bytes. A new one holds zeros, and must not exist yet.
    SharedFile(const std::string& path, std::size_t size, Mode mode);
    ~SharedFile();
    SharedFile(const SharedFile&) = delete;
    SharedFile& operator=(const SharedFile&) = delete;

    /// Returns the memory, or null if the file could not be mapped.
    void* data() const { return data_; }
    /// For an opened file, returns whether its creator has let go of it, by ending or otherwise.
    bool is_abandoned() const;

private:
    std::intptr_t handle_ = -1;
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace anycl::os
