// Fixes that depend on where a process runs: bare metal, a container, a sandbox or a service.
#pragma once

#include <string>

#include "doctor/facts.hpp"

namespace anycl::doctor {

class LinuxDeployment {
public:
    explicit LinuxDeployment(const System& system) : system_(system) {}

    bool is_container() const { return !system_.container.empty(); }
    /// A Flatpak or a confined snap, whose system files nobody can change.
    bool is_sandbox() const {
        return system_.container == "flatpak" || system_.container == "snap";
    }

    std::string as_root(const std::string& command) const;
    /// For root's commands on the kernel and its devices, which a container does not own.
    std::string on_host(const Strings& commands) const;
    /// Adapts a command that changes the system's packages or files.
    std::string change_system(const std::string& command) const;

    // Each of these four says how to make the change last.
    std::string set(const Variables& variables) const;
    std::string unset(const std::string& variable) const;
    /// Puts an entry first in a list.
    std::string prepend(const std::string& variable, const std::string& entry) const;
    std::string set_to_fresh_folder(const std::string& variable) const;

    /// Gives programs these drivers and no others, and leaves the system's manifests as they are.
    std::string use_only(const Strings& libraries) const;

    // These two are for a container.
    std::string pass_nvidia() const;
    std::string pass_nodes(const Strings& paths) const;
    /// For a node whose owner, group and mode keep the user out.
    std::string grant_node(const DeviceNode& node) const;
    /// For one that a policy keeps closed.
    std::string allow_node(const DeviceNode& node) const;

    /// Adds a line to the unit of the service that was examined.
    std::string edit_service(const std::string& setting) const;

private:
    /// Where files that the process is to read can be kept.
    std::string settings_folder() const;
    std::string update_sandbox() const;
    std::string with_persistence_advice(const std::string& command,
                                        const Variables& variables) const;
    std::string pass_group(const DeviceNode& node) const;
    std::string join_group(const DeviceNode& node) const;
    /// The app's name as one word of a command.
    std::string app() const;

    const System& system_;
};

}  // namespace anycl::doctor
