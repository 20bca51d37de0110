#include "os/files.hpp"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/paths.hpp"
#include "os/posix/blocked_signals.hpp"
#include "os/posix/descriptors.hpp"
#include "os/posix/errors.hpp"
#include "text/strings.hpp"

namespace anycl::os {
namespace {

FileKind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return FileKind::regular;
    if (S_ISDIR(mode)) return FileKind::folder;
    if (S_ISFIFO(mode)) return FileKind::fifo;
    return S_ISSOCK(mode) ? FileKind::socket : FileKind::device;
}

std::int64_t nanoseconds(const timespec& time) {
    constexpr std::int64_t farthest = 9'000'000'000;  // seconds; more would overflow
    return std::clamp<std::int64_t>(time.tv_sec, -farthest, farthest) * 1'000'000'000 +
           time.tv_nsec;
}

/// Returns the times of the last modification and the last change, for which macOS has other names.
template <typename Facts>
std::pair<timespec, timespec> times_of(const Facts& facts) {
    if constexpr (requires { facts.st_mtimespec; }) {
        return {facts.st_mtimespec, facts.st_ctimespec};
    } else {
        return {facts.st_mtim, facts.st_ctim};
    }
}

std::string why_unreadable(const std::string& path) {
    if (errno != ENOENT) return "cannot be read: " + error_text();
    const auto target = link_target(path);
    return target ? text::concat("is a link to ", *target, ", which does not exist")
                  : "does not exist";
}

}  // namespace

int write_all(int descriptor, std::string_view bytes) {
    // A write past this limit would kill the process with SIGXFSZ.
    if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size() > limit.rlim_cur) {
        return EFBIG;
    }
    while (!bytes.empty()) {
        const auto written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) bytes.remove_prefix(written);
    }
    return 0;
}

std::optional<FileStatus> status(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) != 0) return std::nullopt;
    const auto [modified, changed] = times_of(facts);
    return FileStatus{.kind = kind_of(facts.st_mode),
                      .id = {static_cast<std::uint64_t>(facts.st_dev), facts.st_ino},
                      .size = static_cast<std::uint64_t>(facts.st_size),
                      .modified_ns = nanoseconds(modified),
                      .changed_ns = nanoseconds(changed),
                      .owner = facts.st_uid,
                      .group = facts.st_gid,
                      .permissions = facts.st_mode & 07777U};
}

bool is_executable(const std::string& path) {
    return is_file(path) && faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) == 0;
}

std::optional<std::string> link_target(const std::string& path) {
    std::string target(PATH_MAX, '\0');
    const auto length = readlink(path.c_str(), target.data(), target.size());
    if (length < 0) return std::nullopt;
    return target.substr(0, length);
}

std::string real_path(const std::string& path) {
    std::string buffer(PATH_MAX, '\0');
    const char* resolved = realpath(path.c_str(), buffer.data());
    return resolved ? resolved : path;
}

std::string absolute_path(const std::string& path) {
    return is_absolute(path) ? path
                             : join(real_path("."), path.substr(path.starts_with("./") ? 2 : 0));
}

InputFile::InputFile(const std::string& path) {
    // Looking first matters: merely opening a device or FIFO can have effects.
    const auto facts = status(path);
    if (facts && facts->kind != FileKind::regular) {
        error_ = text::concat("is ", describe(facts->kind));
        return;
    }
    handle_ = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (handle_ < 0) error_ = why_unreadable(path);
    if (facts) size_ = facts->size;
}

InputFile::~InputFile() {
    if (handle_ >= 0) close(static_cast<int>(handle_));
}

Outcome<std::string> InputFile::read(std::uint64_t offset, std::size_t length) const {
    if (!error_.empty()) return {.error = error_};
    std::string bytes;
    // Files in /proc and /sys state no true size, so the size only sets the step.
    const auto step = std::max<std::uint64_t>(size_ - std::min(offset, size_) + 1, 4096);
    while (bytes.size() < length && offset <= INT64_MAX / 2) {
        const auto have = bytes.size();
        bytes.resize(have + std::min<std::uint64_t>(length - have, step));
        const auto count = pread(static_cast<int>(handle_), &bytes[have], bytes.size() - have,
                                 static_cast<off_t>(offset + have));
        if (count < 0 && errno != EINTR) return {.error = "cannot be read: " + error_text()};
        bytes.resize(have + std::max<ssize_t>(count, 0));
        if (count == 0) break;
    }
    return {std::move(bytes)};
}

Outcome<std::vector<std::string>> list_folder(const std::string& path) {
    DIR* folder = opendir(path.c_str());
    if (!folder) return {.error = why_unreadable(path)};
    std::vector<std::string> names;
    while (const dirent* entry = readdir(folder)) {
        const std::string_view name = entry->d_name;
        if (name != "." && name != "..") names.emplace_back(name);
    }
    closedir(folder);
    std::ranges::sort(names);
    return {std::move(names)};
}

std::string write_file(const std::string& path, std::string_view bytes, FileMode mode) {
    // Renaming over a device or FIFO would destroy it.
    if (const auto old = status(path); old && old->kind != FileKind::regular) {
        return text::concat("is ", describe(old->kind));
    }
    const auto target = real_path(path);
    std::string temporary = join(parent(target), ".anycl-XXXXXX");
    // A signal that ended the process now would leave the temporary file behind.
    const BlockedSignals blocked;
    const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
    if (descriptor < 0) return "cannot be written: " + error_text();
    int error = write_all(descriptor, bytes);
    if (mode == FileMode::executable) fchmod(descriptor, 0755);
    if (close(descriptor) != 0 && error == 0) error = errno;
    if (error == 0 && rename(temporary.c_str(), target.c_str()) != 0) error = errno;
    if (error == 0) return {};
    remove_file(temporary);
    return "cannot be written: " + error_text(error);
}

bool make_own_folders(const std::string& path) {
    if (const auto facts = status(path)) {
        const bool open_to_all = (facts->permissions & S_IWOTH) != 0;
        return facts->kind == FileKind::folder && (facts->owner == geteuid() || open_to_all);
    }
    if (parent(path) == path || !make_own_folders(parent(path))) return false;
    return mkdir(path.c_str(), 0700) == 0 || errno == EEXIST;
}

void make_link(const std::string& path, const std::string& target) {
    [[maybe_unused]] const int ignored = symlink(target.c_str(), path.c_str());
}

void remove_file(const std::string& path) { unlink(path.c_str()); }

}  // namespace anycl::os
