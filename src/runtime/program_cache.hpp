// Builds programs through the cache on disk.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <anycl/program.hpp>

#include "os/environment.hpp"
#include "runtime/program_store.hpp"

namespace anycl::runtime {

/// Returns whether the driver caches built programs between runs by itself.
bool has_own_cache(const Device& device);
/// Returns whether the driver answers a request for a program's binary by compiling each kernel
/// once more, in a form that its launches do not use.
bool compiles_again_for_binary(const Device& device);

/// The work of Program::build_cached(). The constructor reads the environment, so that any thread
/// may run the build.
class CachedBuild {
public:
    /// As `counted_builds`, this leaves a program's binary to the driver's own cache for good.
    static constexpr int never_store = std::numeric_limits<int>::max();

    /// The cache only counts a program's first `counted_builds` builds, and stores the binary of
    /// a later one. A process stores at most one binary of a program that was counted.
    CachedBuild(Context context, std::string source, std::string options,
                std::vector<Device> devices, const BuildCache& cache, int counted_builds = 0);

    /// Returns whether the cache has the program's binary, or has counted a build of it.
    bool was_built_before() const;
    Program run() const;

private:
    std::optional<std::string> current_key() const;
    std::optional<Program> from_binaries(const StoredProgram& stored) const;
    std::optional<StoredProgram> to_store(const Program& program) const;
    void store(const Program& program, int earlier_builds) const;

    Context context_;
    std::string source_;
    std::string options_;
    /// The devices to build for, where an empty list means all.
    std::vector<Device> targets_;
    /// All of the context's devices.
    std::vector<Device> devices_;
    int counted_builds_;
    os::Environment environment_;
    std::string folder_;
    /// There is no key if the cache is not to be used.
    std::optional<std::string> key_;
};

}  // namespace anycl::runtime
