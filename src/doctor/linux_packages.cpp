#include "doctor/linux_packages.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "discovery/known_drivers.hpp"
#include "doctor/packaging/apt_libraries.hpp"
#include "doctor/packaging/environments.hpp"
#include "doctor/packaging/names.hpp"
#include "doctor/shell_advice.hpp"
#include "doctor/vendors.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using packaging::AptRelease;
using packaging::Family;
using packaging::Installer;
using text::shell_quote;

constexpr std::string_view conda_install = "conda install -c conda-forge";
constexpr std::string_view intel_releases = "https://github.com/intel/compute-runtime/releases";
/// The last release for Broadwell to Ice Lake, which lives on as the legacy runtime.
constexpr std::string_view last_intel_for_legacy = "24.35";

constexpr std::pair<std::string_view, Package> driver_packages[] = {
    {"libpocl", Package::pocl},
    {"libnvidia-opencl", Package::nvidia},
    {"libamdocl64", Package::amd},
    {"libigdrcl", Package::intel},
    {"libigdrcl_legacy1", Package::intel_legacy},
    {"libMesaOpenCL", Package::mesa},
    {"libRusticlOpenCL", Package::mesa}};

std::optional<Package> package_of(const discovery::Candidate& driver) {
    for (const auto& [stem, package] : driver_packages) {
        if (discovery::library_stem(driver.name) == stem) return package;
    }
    return std::nullopt;
}

bool reaches(std::string_view version, std::string_view least) {
    return !version.empty() && !text::natural_less(version, least);
}

/// Returns text such as "Debian 12 has only 22.43".
std::string shortfall(const AptRelease& release, std::string_view version) {
    return version.empty() ? release.title() + " has no package of it"
                           : fmt::format("{} has only {}", release.title(), version);
}

std::string open_intel_releases(std::string_view advice) {
    return commented(fmt::format("xdg-open {}", intel_releases), advice);
}

}  // namespace

LinuxPackages::LinuxPackages(const Facts& facts)
    : facts_(facts),
      family_(packaging::family_of(facts.system)),
      apt_(packaging::apt_release_of(facts.system)) {}

std::string LinuxPackages::install(Package package) const {
    const auto in_conda = packaging::conda_package(package);
    if (!in_conda.empty() && !facts_.system.variable("CONDA_PREFIX").empty() &&
        (package == Package::pocl || family_ == Family::other))
        return fmt::format("{} {}", conda_install, in_conda);
    const auto names = packaging::distribution_packages(package, facts_);
    if (names.empty()) return install_substitute(package);
    if (auto advice = spare_working_gpu(package); !advice.empty()) return advice;
    return commented(install_named(names), caveat(package));
}

std::string LinuxPackages::install_32_bit(Package package) const {
    const auto name = packaging::package_for_32_bits(package, facts_.system);
    if (name.empty()) {
        return shell_comment(fmt::format("install a 32-bit build of {}; no package of it is known",
                                         packaging::description_of(package)));
    }
    auto command = install_named(name);
    if (apt_) {
        command = fmt::format("{} && {} && {}", deployment_.as_root("dpkg --add-architecture i386"),
                              deployment_.as_root("apt update"), command);
    }
    return commented(command, family_ == Family::arch ? "from multilib" : caveat(package));
}

std::string LinuxPackages::install_library(const std::string& soname) const {
    const auto name = os::posix_paths.file_name(soname);
    if (name == "libOpenCL.so") return install(Package::loader_link);
    if (name == "libOpenCL.so.1") return install(Package::loader);
    if (name.starts_with("libnvidia-") || name.starts_with("libcuda."))
        return install(Package::nvidia);
    if (packaging::is_intel_compiler_library(name)) {
        return shell_comment(
            fmt::format("{} comes from Intel's oneAPI repository: add that, and install "
                        "intel-oneapi-runtime-compilers",
                        name));
    }
    if (apt_) return install_apt_library(name);
    if (family_ == Family::fedora) return install_named(shell_quote(name + "()(64bit)"));
    if (family_ == Family::other) return shell_comment("install the package that provides " + name);
    return fmt::format(
        "{} && {}", deployment_.as_root("pacman -Fy"),
        install_named(fmt::format("\"$(pacman -Fq -- {} | head -n 1)\"", shell_quote(name))));
}

std::string LinuxPackages::install_newer_intel(std::string_view least_release) const {
    const auto wanted =
        least_release.empty() ? "the latest release" : fmt::format("{} or later", least_release);
    if (!apt_) {
        return commented(install(Package::intel),
                         fmt::format("if that is not {}, see {}", wanted, intel_releases));
    }
    const auto names = packaging::distribution_packages(Package::intel, facts_);
    if (reaches(apt_->intel, least_release)) return install_named(names);
    const auto reason = shortfall(*apt_, apt_->intel);
    if (!apt_->has(AptRelease::intel_ppa))
        return open_intel_releases(fmt::format("install the packages of {}: {}", wanted, reason));
    return commented(
        fmt::format("{} && {}",
                    deployment_.as_root("add-apt-repository ppa:kobuk-team/intel-graphics"),
                    install_named(names)),
        fmt::format("Intel's PPA, for {}: {}", wanted, reason));
}

std::string LinuxPackages::install_mesa(std::string_view least_release) const {
    if (least_release.empty() || (apt_ && reaches(apt_->mesa, least_release)))
        return install(Package::mesa);
    const auto need = fmt::format("Mesa {} or later is needed", least_release);
    if (const auto advice = spare_working_gpu(Package::mesa); !advice.empty())
        return commented(advice, need);
    if (!apt_) return commented(install(Package::mesa), need);
    const auto reason = fmt::format("{}, and {}", need, shortfall(*apt_, apt_->mesa));
    const auto names = packaging::distribution_packages(Package::mesa, facts_);
    if (reaches(apt_->backported_mesa, least_release)) {
        const auto command =
            install_named(fmt::format("-t {}-backports {}", apt_->codename, names));
        return commented(commented(command, reason + ": add backports to apt's sources first"),
                         caveat(Package::mesa));
    }
    return shell_comment(fmt::format("{}: upgrade the system, or {}", reason,
                                     family_ == Family::ubuntu
                                         ? "take Mesa from a PPA such as ppa:kisak/kisak-mesa"
                                         : "build Mesa from source"));
}

std::string LinuxPackages::install_clang_headers(int llvm_major) const {
    if (family_ == Family::other)
        return shell_comment("install the package that provides Clang's opencl-c-base.h");
    if (!apt_) {
        const auto* suffix = family_ == Family::fedora ? "-libs" : "";
        return commented(
            install_named(fmt::format("clang{}", suffix)),
            llvm_major == 0
                ? ""
                : fmt::format(
                      "the driver needs version {0}, so if that is newer, install clang{0}{1}",
                      llvm_major, suffix));
    }
    const auto install_version = [this](const auto& major) {
        return install_named(fmt::format("libclang-common-{}-dev", major));
    };
    if (llvm_major == 0) {
        return commented(install_version(text::split(apt_->llvms, " ").front()),
                         "the number is a guess, and must be that of the driver's LLVM");
    }
    if (!apt_->llvm_suffix(llvm_major).empty()) return install_version(llvm_major);
    return shell_comment(fmt::format(
        "{0} has no Clang {1}: install libclang-common-{1}-dev from LLVM's own apt repository",
        apt_->title(), llvm_major));
}

std::string LinuxPackages::install_in_environment(const discovery::Candidate& driver,
                                                  const std::string& soname) const {
    return run_environment_installer(driver, soname, "");
}

std::string LinuxPackages::reinstall(const discovery::Candidate& driver) const {
    return packaging::installer_of(driver, facts_.system) == Installer::system
               ? reinstall_from_distribution(driver)
               : run_environment_installer(driver, driver.name, " --force-reinstall");
}

std::string LinuxPackages::install_named(std::string_view names) const {
    if (apt_) return deployment_.as_root(fmt::format("apt install {}", names));
    return deployment_.as_root(
        fmt::format("{} {}", family_ == Family::arch ? "pacman -S" : "dnf install", names));
}

std::string LinuxPackages::install_substitute(Package package) const {
    if (package == Package::intel_legacy) return install_intel_legacy();
    if (!apt_) {
        return shell_comment(
            fmt::format("install {} from your distribution", packaging::description_of(package)));
    }
    if (package == Package::intel) return install_newer_intel("");
    if (package == Package::amd) {
        return commented(
            install(Package::mesa),
            apt_->title() + " has no package of ROCm's OpenCL, which is in AMD's repository");
    }
    // The remaining case is NVIDIA's driver on Ubuntu, where ubuntu-drivers picks the branch for
    // the card.
    return deployment_.as_root("ubuntu-drivers install");
}

std::string LinuxPackages::install_intel_legacy() const {
    // apt does not downgrade a newer release, such as one from Intel's own repository.
    const bool has_newer = std::ranges::any_of(facts_.drivers, [](const Driver& driver) {
        return package_of(driver.candidate) == Package::intel &&
               reaches(driver.version, last_intel_for_legacy);
    });
    if (apt_ && !has_newer && !apt_->intel.empty() && reaches(last_intel_for_legacy, apt_->intel))
        return install(Package::intel);
    if (family_ == Family::arch)
        return commented("yay -S intel-compute-runtime-legacy", "or with any other AUR helper");
    // Intel's own packages are .deb files, which Fedora cannot use.
    if (family_ == Family::fedora) {
        return commented(install(Package::mesa),
                         fmt::format("then set RUSTICL_ENABLE=iris, or build Intel's legacy "
                                     "runtime, which is release {} at {}",
                                     last_intel_for_legacy, intel_releases));
    }
    const bool may_be_sid = apt_ && apt_->suite == packaging::Suite::forky;
    return open_intel_releases(
        fmt::format("install intel-opencl-icd-legacy1 and its compiler, from release {}{}",
                    last_intel_for_legacy, may_be_sid ? "; sid has intel-opencl-icd-legacy" : ""));
}

std::string LinuxPackages::install_apt_library(const std::string& soname) const {
    if (const auto package = packaging::apt_package_of(soname, *apt_)) {
        if (!package->empty()) return install_named(*package);
        return shell_comment(
            fmt::format("{} has no package with {}: what needs it was built for another release, "
                        "so install a build for this one",
                        apt_->title(), soname));
    }
    const auto search = "apt-file search -- " + shell_quote(soname);
    const auto guess = packaging::guess_apt_package(soname);
    if (guess.empty())
        return search + "  " + shell_comment("then install the package that it names");
    return fmt::format("{}  {}", install_named(shell_quote(guess)),
                       shell_comment(fmt::format("a guess: `{}` gives the name", search)));
}

std::string LinuxPackages::run_environment_installer(const discovery::Candidate& driver,
                                                     const std::string& library,
                                                     std::string_view options) const {
    const auto installer = packaging::installer_of(driver, facts_.system);
    const auto names = packaging::environment_packages(installer, library);
    if (names.empty()) return {};
    return commented(
        fmt::format("{}{} {}", installer == Installer::pip ? "pip install" : conda_install, options,
                    names),
        packaging::is_in_active_environment(driver, facts_.system)
            ? ""
            : "in the environment that holds " + driver.label());
}

std::string LinuxPackages::reinstall_from_distribution(const discovery::Candidate& driver) const {
    const auto package = package_of(driver);
    // AMD's own packages also install a manifest with a bare name, and do not mix with the
    // distribution's.
    if (!package || (package == Package::amd && driver.library.empty())) return {};
    auto names = packaging::distribution_packages(*package, facts_);
    if (names.empty()) return {};
    // For these two drivers, the library is in another package than the manifest.
    if (package == Package::pocl && apt_)
        names +=
            " libpocl2-common " + packaging::apt_package_of("libpocl.so.2", *apt_).value_or("");
    if (package == Package::intel && family_ == Family::fedora) names += " intel-opencl";
    const auto command = family_ == Family::fedora
                             ? deployment_.as_root("dnf reinstall " + names)
                             : install_named((apt_ ? "--reinstall " : "") + names);
    return commented(command, package == Package::nvidia ? caveat(*package) : "");
}

std::vector<const Driver*> LinuxPackages::displaced_by(Package package) const {
    // ROCm's package conflicts with those of Mesa and PoCL.
    const auto conflicts = [](auto first, auto second) {
        return first == Package::amd && (second == Package::mesa || second == Package::pocl);
    };
    std::vector<const Driver*> displaced;
    if (!apt_ || !apt_->has(AptRelease::rocm)) return displaced;
    for (const Driver& driver : facts_.drivers) {
        const auto installed = package_of(driver.candidate);
        if ((conflicts(package, installed) || conflicts(installed, package)) &&
            packaging::installer_of(driver.candidate, facts_.system) == Installer::system)
            displaced.push_back(&driver);
    }
    return displaced;
}

std::string LinuxPackages::spare_working_gpu(Package package) const {
    for (const Driver* driver : displaced_by(package)) {
        if (package_of(driver->candidate) == Package::pocl || driver->working_devices() == 0)
            continue;
        return shell_comment(
            fmt::format("install {}, but not with apt, which would remove {}, though that works: "
                        "AMD's own ROCm packages can stand beside any other driver",
                        packaging::description_of(package), title_of(driver->candidate)));
    }
    return {};
}

std::string LinuxPackages::caveat(Package package) const {
    const bool is_nvidia = package == Package::nvidia || package == Package::nvidia_module;
    Strings caveats;
    if (is_nvidia && family_ == Family::debian) {
        caveats.push_back(fmt::format("apt's sources must include {}",
                                      apt_->suite == packaging::Suite::bullseye
                                          ? "contrib and non-free"
                                          : "contrib, non-free and non-free-firmware"));
    }
    if (is_nvidia && family_ == Family::fedora) caveats.emplace_back("from RPM Fusion's nonfree");
    if (const auto& version = facts_.hardware.nvidia_module_version;
        package == Package::nvidia && !version.empty())
        caveats.push_back("its version must be the kernel module's, " + version);
    if (!displaced_by(package).empty()) {
        caveats.emplace_back(package == Package::amd
                                 ? "apt will remove the OpenCL drivers of Mesa and PoCL"
                                 : "apt will remove ROCm's OpenCL driver");
    }
    const bool is_driver =
        package == Package::pocl || package == Package::amd || package == Package::intel;
    if (is_driver && std::ranges::count(facts_.system.distributions, "rhel") > 0)
        caveats.emplace_back("this needs EPEL, or the vendor's repository");
    return text::join(caveats, "; ");
}

}  // namespace anycl::doctor
