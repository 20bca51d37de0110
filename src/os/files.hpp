// File access that never blocks on a FIFO or device, and never throws.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::os {

enum class FileKind { regular, folder, fifo, device, socket };

/// Returns a phrase such as "a FIFO" or "a folder".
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
    /// The ctime, which moves with every change, also one that restores the modification time.
    std::int64_t changed_ns = 0;
    /// The owner's id, comparable with user_id().
    std::uint32_t owner = 0;
    std::uint32_t group = 0;
    std::uint32_t permissions = 0;
};

/// Returns a file's status, following links, or nothing if `path` does not exist.
std::optional<FileStatus> status(const std::string& path);
bool exists(const std::string& path);
bool is_file(const std::string& path);
bool is_folder(const std::string& path);
bool is_same_file(const std::string& left, const std::string& right);
bool is_executable(const std::string& path);

/// Returns the target of a symbolic link, or nothing if `path` is not a link. On Windows, it
/// returns the final target of a link or junction.
std::optional<std::string> link_target(const std::string& path);
/// Returns the absolute path without links, or `path` itself if it does not exist.
std::string real_path(const std::string& path);
/// Puts the working directory before a relative path. Links are not resolved.
std::string absolute_path(const std::string& path);

/// A result, or the reason for its absence in words that follow the path: "is a FIFO".
template <typename Value>
struct Outcome {
    Value value{};
    std::string error;
    explicit operator bool() const { return error.empty(); }
};

/// Reads a whole regular file, and fails if it has more than `limit` bytes.
Outcome<std::string> read_file(const std::string& path, std::size_t limit);

/// Returns the names in a folder, hidden ones too, in byte order.
Outcome<std::vector<std::string>> list_folder(const std::string& path);

/// Returns the existing paths that match `pattern` below `folder`, highest version first. Only the
/// pattern has wildcards, and at most one `*` in each of its parts.
std::vector<std::string> find_matches(const std::string& folder, std::string_view pattern);

/// On POSIX systems, a data file is for its owner alone, and an executable one is for all to run.
enum class FileMode { data, executable };

/// Replaces the file atomically, so that readers see the old or the new. Returns the error, if any.
[[nodiscard]] std::string write_file(const std::string& path, std::string_view bytes,
                                     FileMode mode = FileMode::data);

/// Creates a file in memory, and returns a path by which only this process can open it. The path is
/// empty if the system has no such files.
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

    /// Returns why the file could not be opened, or an empty string if it was.
    const std::string& error() const { return error_; }
    std::uint64_t size() const { return size_; }
    /// Reads `length` bytes, or fewer if the file ends first.
    Outcome<std::string> read(std::uint64_t offset, std::size_t length) const;

private:
    std::intptr_t handle_ = -1;
    std::uint64_t size_ = 0;
    std::string error_;
};

}  // namespace anycl::os
