// Builds fixes for a POSIX shell on Linux.
#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "discovery/settings.hpp"
#include "discovery/sources.hpp"
#include "doctor/linux_deployment.hpp"
#include "doctor/linux_packages.hpp"
#include "doctor/posix_fix_builder.hpp"
#include "doctor/shell_advice.hpp"
#include "doctor/vendors.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using os::posix_paths;
using text::shell_quote;

class LinuxFixBuilder final : public PosixFixBuilder {
public:
    using PosixFixBuilder::PosixFixBuilder;

    std::string with_advice(const std::string& command, std::string_view advice) const override {
        return commented(command, advice);
    }

    std::string as_root(const std::string& command) const override {
        return deployment_.as_root(command);
    }

    std::string_view system_log() const override { return "dmesg"; }

    std::string set(const Variables& variables) const override {
        return deployment_.set(variables);
    }

    std::string unset(const std::string& variable) const override {
        return deployment_.unset(variable);
    }

    std::string set_to_fresh_folder(const std::string& variable) const override {
        return deployment_.set_to_fresh_folder(variable);
    }

    std::string install(Package package) const override {
        // NVIDIA's libraries must have the version of the host's kernel module.
        const bool is_nvidia = package == Package::nvidia || package == Package::nvidia_module;
        if (is_nvidia && system_.is_wsl)
            return "do not install NVIDIA's Linux driver under WSL: it has no OpenCL there, and "
                   "displaces the one that Windows provides";
        if (is_nvidia && deployment_.is_container()) return deployment_.pass_nvidia();
        return deployment_.change_system(packages_.install(package));
    }

    std::string install_32_bit(Package package) const override {
        return deployment_.change_system(packages_.install_32_bit(package));
    }

    std::string supply(const Candidate& driver, const LinkProblem& link) const override {
        if (!link.would_do.empty())
            return deployment_.prepend("LD_LIBRARY_PATH", posix_paths.parent(link.would_do));
        const auto library = link.chain.empty() ? "a library" : link.chain.back();
        const auto name = posix_paths.file_name(library);
        if (name.starts_with("libnvidia-") || name.starts_with("libcuda.")) {
            if (!deployment_.is_container() || deployment_.is_sandbox())
                return install(Package::nvidia);
            return fmt::format(
                "bind the host's {} into the container, as its other NVIDIA libraries are",
                shell_quote(name));
        }
        auto command = packages_.install_in_environment(driver, name);
        // A driver's own plugin comes with the driver, and so do the libraries of a conda package.
        const bool is_own = name != library || driver.origin == discovery::Origin::conda;
        if (command.empty() && is_own) command = packages_.reinstall(driver);
        return deployment_.change_system(command.empty() ? packages_.install_library(name)
                                                         : command);
    }

    std::string reinstall(const Candidate& driver) const override {
        if (system_.is_wsl && vendor_of(driver) == vendor::nvidia) return {};
        const bool is_hosts = deployment_.is_container() && vendor_of(driver) == vendor::nvidia;
        return is_hosts ? deployment_.pass_nvidia()
                        : deployment_.change_system(packages_.reinstall(driver));
    }

    std::string register_driver(const Candidate& driver) const override {
        if (deployment_.is_sandbox() || system_.container == "apptainer") {
            auto libraries = useful_libraries(facts_.drivers, driver);
            libraries.push_back(driver.library);
            return deployment_.use_only(libraries);
        }
        return add_manifest(driver, discovery::system_vendors_folder);
    }

    std::string make_readable(const std::string& path) const override {
        if (path.starts_with("/root/") || path.starts_with("/home/"))
            return "install the driver outside a home folder, where every user can read it";
        // Under /opt, each parent folder is the driver's own, and may be the unreadable one.
        auto folder = posix_paths.parent(path);
        auto paths = shell_quote(folder) + ' ' + shell_quote(path);
        while ((folder = posix_paths.parent(folder)).starts_with("/opt/"))
            paths.insert(0, shell_quote(folder) + ' ');
        return deployment_.change_system(as_root("chmod a+rX " + paths));
    }

    std::string use_anycl(const Program& program) const override {
        return text::contains(posix_paths.file_name(program.path), ".so")
                   ? with_advice(anycl("run -- PROGRAM"), "the program that loads this library")
                   : anycl("run -- " + shell_quote(program.path));
    }

    std::string use_loader(const Program&, const std::string& copy) const override {
        return deployment_.prepend("LD_PRELOAD", copy);
    }

private:
    std::string disable_entry(const Candidate& driver) const override {
        if (driver.is_registered()) return disable_manifests({driver.source});
        // A fix must not move an unregistered driver's library, and strict mode would drop the
        // other adopted drivers too.
        const auto others = useful_libraries(facts_.drivers, driver);
        const bool needs_adoption = std::ranges::any_of(facts_.drivers, [&](const Driver& other) {
            return !other.candidate.is_registered() &&
                   std::ranges::count(others, other.candidate.library) > 0;
        });
        return needs_adoption ? deployment_.use_only(others)
                              : set({{discovery::variable::strict, "1"}});
    }

    std::string change_system(const std::string& command) const override {
        return deployment_.change_system(command);
    }

    bool is_systems(const std::string& path) const override {
        return std::ranges::any_of(
            std::array{"/etc", "/usr", "/opt", "/run", "/lib", "/app", "/snap"},
            [&path](auto folder) { return posix_paths.is_within(path, folder); });
    }

    LinuxPackages packages_{facts_};
    LinuxDeployment deployment_{system_};
};

}  // namespace

std::unique_ptr<FixBuilder> linux_fix_builder(const Facts& facts) {
    return std::make_unique<LinuxFixBuilder>(facts);
}

}  // namespace anycl::doctor
