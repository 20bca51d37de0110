// The thread on which programs are built while their caller goes on.
#pragma once

#include <chrono>
#include <functional>

namespace anycl::runtime {

/// Queues a job, which must not throw, for the process's one background thread. Returns false if
/// there can be no such thread. A job that has not started when the process ends is dropped.
bool run_in_background(std::function<void()> job);

/// Refuses further jobs, and waits for the running one. exit() would otherwise destroy the driver's
/// compiler under it.
void stop_background_thread(std::chrono::steady_clock::time_point deadline);

}  // namespace anycl::runtime
