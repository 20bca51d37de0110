// Builds one of the engine's programs, at once or in the background.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <anycl/program.hpp>

#include "runtime/program_cache.hpp"

namespace anycl::engine {

class DeviceState;

struct ProgramSource {
    /// The build puts prelude.cl before this text.
    std::string text;
    std::vector<std::string> kernels;
    std::string options = {};
};

struct CompiledProgram {
    /// They are in the order of ProgramSource::kernels.
    std::vector<Kernel> kernels;
    /// The largest power of two that all the kernels take as a work-group size.
    std::int64_t max_group_size = 1;
};

/// Holds all that a build needs. Only its constructor uses the DeviceState and the binding's hooks,
/// so any thread may run it.
class ProgramBuild {
public:
    ProgramBuild(const DeviceState& device_state, const ProgramSource& source);

    /// Returns whether an earlier build has left the program on disk, which makes this one cheap.
    bool was_built_before() const { return build_.was_built_before(); }
    CompiledProgram run() const;

private:
    runtime::CachedBuild build_;
    Device device_;
    std::vector<std::string> kernels_;
    std::int64_t max_group_size_;
};

/// Runs the build for a caller that cannot go on without it.
CompiledProgram wait_for(const ProgramBuild& build);

/// A build that runs once, on the background thread or on the first thread that waits for it.
class BackgroundBuild {
public:
    explicit BackgroundBuild(ProgramBuild build) : build_(std::move(build)) {}
    /// Returns false if there can be no background thread. The build is skipped there if all its
    /// owners have dropped it by then.
    static bool start(const std::shared_ptr<BackgroundBuild>& build);

    /// Runs the build, or waits for the thread that runs it. A failure is reported on standard
    /// error, since the caller has a fallback and goes on.
    void finish();
    bool is_finished() const { return is_finished_; }
    /// Returns null unless the build has finished and succeeded.
    std::shared_ptr<const CompiledProgram> result() const {
        return is_finished_ ? result_ : nullptr;
    }

private:
    const ProgramBuild build_;
    std::mutex mutex_;
    std::shared_ptr<const CompiledProgram> result_;
    std::atomic<bool> is_finished_ = false;
};

/// Reports on standard error that a program, for which there is a fallback, could not be built.
void report_failed_build(const std::exception& error);

}  // namespace anycl::engine
