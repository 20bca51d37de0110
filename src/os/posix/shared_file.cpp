#include "os/shared_file.hpp"

#include <string>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/system.hpp"

namespace anycl::os {
namespace {

bool has_size(int file, std::size_t size) {
    struct stat facts{};
    return fstat(file, &facts) == 0 && static_cast<std::size_t>(facts.st_size) == size;
}

/// The zeros are written, because a hole that a full disk cannot fill raises SIGBUS later.
void lock_and_fill(int file, std::size_t size) {
    if (flock(file, LOCK_EX) != 0) return;
    [[maybe_unused]] const auto written = write(file, std::string(size, '\0').data(), size);
}

}  // namespace

SharedFile::SharedFile(const std::string& path, std::size_t size, Mode mode) : size_(size) {
    const int creation = mode == Mode::create ? O_CREAT | O_EXCL : 0;
    const int file = ::open(path.c_str(), O_RDWR | O_CLOEXEC | creation, 0600);
    if (file < 0) return;
    if (mode == Mode::create) lock_and_fill(file, size);
    if (has_size(file, size)) {
        void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (mapped != MAP_FAILED) data_ = mapped;
    }
    // On Linux the mapping keeps the creator's lock, so its program loses no descriptor to this.
    if (mode == Mode::create && is_linux()) {
        close(file);
    } else {
        handle_ = file;
    }
}

SharedFile::~SharedFile() {
    if (data_) munmap(data_, size_);
    if (handle_ >= 0) close(static_cast<int>(handle_));
}

bool SharedFile::is_abandoned() const {
    return flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) == 0;
}

}  // namespace anycl::os
