// The doctor's probes: never cached, watched stage by stage, with the linker's failures noted.
#pragma once

#include <vector>

#include "discovery/prober.hpp"
#include "doctor/gather.hpp"
#include "os/linker_trace.hpp"

namespace anycl::doctor {

struct Test {
    discovery::Trial trial;
    /// Variables to change. An empty value unsets.
    Variables changes;
};

struct TestResult {
    discovery::Verdict verdict;
    std::vector<os::FailedOpen> failed_opens;
};

std::vector<TestResult> run_tests(const discovery::Prober& prober, const std::vector<Test>& tests,
                                  const Progress& progress);

/// Retries each driver that lacks or fails a device with one variable changed, and keeps what
/// helps.
void run_experiments(std::vector<Driver>& drivers, const discovery::Host& host,
                     const discovery::Prober& prober, const Progress& progress);

}  // namespace anycl::doctor
