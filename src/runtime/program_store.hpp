// Stores built programs on disk. Whatever goes wrong here, the caller only has to build again.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <anycl/program.hpp>

namespace anycl::runtime {

struct StoredProgram {
    /// The text of KernelMetadata::encode().
    std::string kernels;
    /// Both lists have one entry for each device.
    std::vector<Program::Binary> binaries;
    std::vector<std::string> logs;
    /// If this count of the program's builds is above zero, the entry holds nothing else.
    int builds = 0;
};

struct StoreLimits {
    std::size_t files = 1024;
    std::uint64_t bytes = 256 << 20;
    std::size_t entry_bytes = 64 << 20;
};

class ProgramStore {
public:
    explicit ProgramStore(std::string folder, StoreLimits limits = {})
        : folder_(std::move(folder)), limits_(limits) {}

    /// Returns whether the user has an entry for the key, without reading it.
    bool has(const std::string& key) const;
    std::optional<StoredProgram> find(const std::string& key) const;
    /// Creates the folder, and returns whether it is writable.
    bool prepare() const;
    void store(const std::string& key, const StoredProgram& program) const;

private:
    std::string path_of(const std::string& key) const;
    void evict() const;

    std::string folder_;
    StoreLimits limits_;
};

}  // namespace anycl::runtime
