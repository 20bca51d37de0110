// Starts a program inside a job object, so that it cannot outlive this process.
#pragma once

#include <array>

#include "os/environment.hpp"
#include "os/windows/win32.hpp"

namespace anycl::os {

struct SpawnRequest {
    std::string program;
    std::string command_line;
    const Environment& environment;
    /// Standard input, output and error, each of which may be null. The child inherits nothing
    /// else.
    std::array<HANDLE, 3> streams{};
    DWORD creation_flags = 0;
    /// JOB_OBJECT_LIMIT flags, beyond ending the job when its handle closes.
    DWORD job_limits = 0;
};

struct Spawned {
    /// The error code, if the process did not start.
    DWORD error = 0;
    Handle process;
    Handle thread;
    Handle job;
};

/// Starts the child suspended. It runs once its thread is resumed.
Spawned spawn(const SpawnRequest& request);

}  // namespace anycl::os
