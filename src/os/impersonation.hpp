// Runs code in the context of another process, with no right that that process lacks.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "os/files.hpp"

namespace anycl::os {

/// Calls `work` in a forked child that has taken on the namespaces, root, working folder, cgroups,
/// limits, ids, capabilities, security label and seccomp filters of process `id`. The child has no
/// terminal, and none of the caller's descriptors or keys. Nobody can read Landlock's rules, so the
/// child is not under the process's.
///
/// Returns what the child wrote to standard error, which `on_output` sees as it grows. If any of
/// that cannot be taken on, `work` is not called, and the error is a clause that says why.
/// The caller must have a single thread. Windows offers none of this.
Outcome<std::string> run_in_place_of(int id, const std::function<void()>& work,
                                     const std::function<void(const std::string&)>& on_output);

/// Returns whether the process, by default this one, has no_new_privs set, and so gains nothing
/// from setuid programs. The child of run_in_place_of() always has. Only such a process, or root's,
/// can have put itself under Landlock.
bool has_no_new_privs(std::optional<int> id = {});

}  // namespace anycl::os
