// File access that never blocks on a FIFO or device, and never throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::os {

enum class FileKind { regular, folder, fifo, device, socket };

/// "a FIFO", "a folder".
std::string_view describe(FileKind kind);

struct FileId {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    bool operator==(const FileId&) const = default;
};

struct FileStatus {
    FileKind kind = FileKind::regular;
    FileId id;
    std::uint64_t size = 0;
    std::int64_t modified_ns = 0;
    /// Moves with every change, also one that restores the modification time.
    std::int64_t changed_ns = 0;
    /// As user_id() counts users.
    std::uint32_t owner = 0;
    std::uint32_t group = 0;
    std::uint32_t permissions = 0;
};

/// Follows links. Empty if there is nothing at `path`.
std::optional<FileStatus> status(const std::string& path);
bool exists(const std::string& path);
bool is_file(const std::string& path);
bool is_folder(const std::string& path);
bool is_same_file(const std::string& left, const std::string& right);
bool is_executable(const std::string& path);

/// What a symbolic link holds, or nothing if `path` is no link. On Windows, where a link
/// or junction leads in the end.
std::optional<std::string> link_target(const std::string& path);
/// Absolute and free of links; `path` itself if it does not exist.
std::string real_path(const std::string& path);
/// Prefixed with the working directory if it is relative. Links stay.
std::string absolute_path(const std::string& path);

/// A result, or the reason for its absence in words that follow the path: "is a FIFO".
template <typename Value>
struct Outcome {
    Value value{};
    std::string error;
    explicit operator bool() const { return error.empty(); }
};

/// A regular file of at most `limit` bytes, whole.
Outcome<std::string> read_file(const std::string& path, std::size_t limit);

/// The names in a folder, hidden ones too, in byte order.
Outcome<std::vector<std::string>> list_folder(const std::string& path);

/// The existing paths that match `pattern` below `folder`, highest version first.
/// Only the pattern has wildcards, and at most one `*` in each of its parts.
std::vector<std::string> find_matches(const std::string& folder, std::string_view pattern);

/// On Linux, a file of data is for its owner alone, and an executable one is for all to run.
enum class FileMode { data, executable };

/// Replaces the file in one step, so that readers see the old or the new. Returns the error, if
/// any.
[[nodiscard]] std::string write_file(const std::string& path, std::string_view bytes,
                                     FileMode mode = FileMode::data);

/// The path of a new file that is on no disk, and that only this process can open by that path.
/// Empty if the system has no such files.
std::string make_memory_file(std::string_view bytes);

/// Creates `path` and its parents for this user alone. Refuses below another user's folder, unless
/// that is open to all as /tmp is: under sudo it would leave root's files in someone's home.
bool make_own_folders(const std::string& path);

/// Makes `path` a symbolic link to `target`, unless something is there already.
void make_link(const std::string& path, const std::string& target);

void remove_file(const std::string& path);

/// An open regular file, for reading parts of it.
class InputFile {
public:
    explicit InputFile(const std::string& path);
    ~InputFile();
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    /// Why the file could not be opened; empty if it was.
    const std::string& error() const { return error_; }
    std::uint64_t size() const { return size_; }
    /// Shorter than `length` only where the file ends.
    Outcome<std::string> read(std::uint64_t offset, std::size_t length) const;

private:
    std::intptr_t handle_ = -1;
    std::uint64_t size_ = 0;
    std::string error_;
};

}  // namespace anycl::os
