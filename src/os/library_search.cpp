#include "os/library_search.hpp"

#include <algorithm>
#include <cstring>

#include "os/files.hpp"
#include "os/paths.hpp"

namespace anycl::os {
namespace {

constexpr std::size_t largest_cache = 64 << 20;

// The layout is that of glibc's sysdeps/generic/dl-cache.h. Until glibc 2.32, ldconfig wrote an
// older table first, and the current one after it.
constexpr std::string_view old_magic = "ld.so-1.7.0";
constexpr std::size_t old_count_offset = 12;
constexpr std::size_t old_header_size = 16;
constexpr std::size_t old_entry_size = 12;
constexpr std::string_view cache_magic = "glibc-ld.so.cache1.1";
constexpr std::size_t header_size = 48;

struct CacheEntry {
    std::int32_t flags;
    std::uint32_t name;
    std::uint32_t path;
    std::uint32_t unused;
    std::uint64_t capabilities;
};

template <typename Value>
Value value_at(std::string_view bytes, std::size_t offset) {
    Value value{};
    if (offset + sizeof value <= bytes.size()) std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

std::string_view string_at(std::string_view bytes, std::size_t offset) {
    constexpr std::size_t longest_path = 4096;
    const auto rest = bytes.substr(std::min(offset, bytes.size()), longest_path);
    return rest.substr(0, rest.find('\0'));
}

std::string_view without_old_table(std::string_view bytes) {
    if (!bytes.starts_with(old_magic)) return bytes;
    const std::uint64_t count = value_at<std::uint32_t>(bytes, old_count_offset);
    const auto end = (old_header_size + count * old_entry_size + 7) / 8 * 8;
    return bytes.substr(static_cast<std::size_t>(std::min<std::uint64_t>(end, bytes.size())));
}

}  // namespace

std::vector<CachedLibrary> parse_library_cache(std::string_view bytes, std::string_view prefix) {
    bytes = without_old_table(bytes);
    if (!bytes.starts_with(cache_magic) || bytes.size() < header_size) return {};
    const auto count = value_at<std::uint32_t>(bytes, cache_magic.size());
    if (count > (bytes.size() - header_size) / sizeof(CacheEntry)) return {};

    std::vector<CachedLibrary> libraries;
    for (std::size_t i = 0; i < count; ++i) {
        const auto entry = value_at<CacheEntry>(bytes, header_size + i * sizeof(CacheEntry));
        if (entry.name >= bytes.size() || !bytes.substr(entry.name).starts_with(prefix)) continue;
        libraries.push_back({std::string(string_at(bytes, entry.name)),
                             std::string(string_at(bytes, entry.path)), entry.flags,
                             entry.capabilities});
    }
    return libraries;
}

LibraryFinder::LibraryFinder(LibrarySearch search)
    : search_(std::move(search)), cache_(read_file(search_.cache_file, largest_cache).value) {}

std::vector<std::string> LibraryFinder::find(const std::string& name) const {
    std::vector<std::string> paths;
    const auto add = [&paths](std::string path) {
        if (std::ranges::find(paths, path) == paths.end() && exists(path)) {
            paths.push_back(std::move(path));
        }
    };
    for (const auto& folder : search_.program_folders) add(join(folder, name));
    for (const auto& cached : parse_library_cache(cache_, name)) {
        // A hwcaps copy may need instructions that this processor lacks; the plain one never does.
        if (cached.name == name && cached.capabilities == 0) add(cached.path);
    }
    for (const auto& folder : search_.system_folders) add(join(folder, name));
    return paths;
}

}  // namespace anycl::os
