// A program that goes on without its GPU is slow and shows no error, so the user is told, once.
#pragma once

#include <string>

#include "dispatch/startup.hpp"

namespace anycl::dispatch {

/// Returns the notice to the first caller in the process. It returns an empty string to later
/// callers, if no GPU is lost, and if ANYCL_DEVICES or ANYCL_QUIET silences the notice.
std::string take_lost_gpu_notice(const Startup& state);

/// Takes the notice and prints it, if standard error is a terminal.
void print_lost_gpu_notice(const Startup& state);

/// Turns that printing off, for a language that has warnings of its own.
void leave_lost_gpu_notice_to_caller();

}  // namespace anycl::dispatch
