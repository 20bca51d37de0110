// Runs code in the context of another process, with only that process's privileges.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/files.hpp"

namespace anycl::os {

/// Calls `work` in a forked child that has taken on the namespaces, root, working folder, cgroups,
/// limits, ids, capabilities, security label and seccomp filters of process `id`. The child has no
/// terminal, and none of the caller's descriptors or keys. Nobody can read Landlock's rules, so the
/// child is not bound by the process's rules.
///
/// Returns what the child wrote to standard error, which `on_output` sees as it grows. If the child
/// cannot take on one of those attributes, `work` is not called, and the error is a clause that
/// says why. The caller must have a single thread. On other systems than Linux, the call fails.
Outcome<std::string> run_in_place_of(int id, const std::function<void()>& work,
                                     const std::function<void(const std::string&)>& on_output);

/// Returns whether process `id`, by default this one, has no_new_privs set, so that setuid programs
/// give it no privileges. The child of run_in_place_of() always has the flag set. A process can
/// restrict itself with Landlock only if it has the flag or runs as root.
bool has_no_new_privs(std::optional<int> id = {});

}  // namespace anycl::os
