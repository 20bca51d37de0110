// Builds the fixes that depend on how a process is deployed: on bare metal, in a container or
// sandbox, or as a service.
#pragma once

#include <string>

#include "doctor/facts.hpp"

namespace anycl::doctor {

class LinuxDeployment {
public:
    explicit LinuxDeployment(const System& system) : system_(system) {}

    bool is_container() const { return !system_.container.empty(); }
    /// Returns true in a Flatpak or a confined snap, whose system files nobody can change.
    bool is_sandbox() const {
        return system_.container == "flatpak" || system_.container == "snap";
    }

    std::string as_root(const std::string& command) const;
    /// Runs commands as root on the host, since a container does not own the kernel or its devices.
    std::string on_host(const Strings& commands) const;
    /// Adapts a command that changes the system's packages or files.
    std::string change_system(const std::string& command) const;

    // The next four fixes change a variable, and say how to make the change permanent.
    std::string set(const Variables& variables) const;
    std::string unset(const std::string& variable) const;
    /// Puts an entry first in a variable that holds a list.
    std::string prepend(const std::string& variable, const std::string& entry) const;
    std::string set_to_fresh_folder(const std::string& variable) const;

    /// Gives programs these drivers and no others, and leaves the system's manifests as they are.
    std::string use_only(const Strings& libraries) const;

    // These two pass a GPU into a container.
    std::string pass_nvidia() const;
    std::string pass_nodes(const Strings& paths) const;
    /// Grants access to a device node whose owner, group and mode keep the user out.
    std::string grant_node(const DeviceNode& node) const;
    /// Grants access to a device node that a security policy or device cgroup blocks.
    std::string allow_node(const DeviceNode& node) const;

    /// Adds a line to the unit of the service that was examined.
    std::string edit_service(const std::string& setting) const;

private:
    /// Returns a folder for configuration files that the process can read.
    std::string settings_folder() const;
    std::string update_sandbox() const;
    std::string with_persistence_advice(const std::string& command,
                                        const Variables& variables) const;
    std::string pass_group(const DeviceNode& node) const;
    std::string join_group(const DeviceNode& node) const;
    /// Returns the app's name, quoted for a shell.
    std::string app() const;

    const System& system_;
};

}  // namespace anycl::doctor
