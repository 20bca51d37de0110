// Builds fixes for zsh and bash on macOS.
#include <algorithm>
#include <array>

#include "discovery/host.hpp"
#include "discovery/settings.hpp"
#include "doctor/macos_packages.hpp"
#include "doctor/posix_fix_builder.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

class MacosFixBuilder final : public PosixFixBuilder {
public:
    using PosixFixBuilder::PosixFixBuilder;

    /// At zsh's prompt `#` starts no comment, and brew would install each word after it. So advice
    /// is the argument of `:`, which does nothing.
    std::string with_advice(const std::string& command, std::string_view advice) const override {
        if (advice.empty()) return command;
        const auto words = text::printable(advice);
        const bool is_plain = words.find_first_of("$`\"\\!") == std::string::npos;
        return command + "; : " + (is_plain ? '"' + words + '"' : quote(words));
    }

    std::string as_root(const std::string& command) const override {
        return system_.is_root ? command : "sudo " + command;
    }

    std::string_view system_log() const override { return "the Console app"; }

    std::string set(const Variables& variables) const override {
        std::string command = "export";
        for (const auto& [name, value] : variables)
            command += text::concat(' ', quote(name), '=', quote(value));
        return with_advice(command, "to make it last, put that in ~/.zprofile");
    }

    std::string unset(const std::string& variable) const override {
        return with_advice("unset " + quote(variable),
                           "to make it last, remove the line that sets it");
    }

    std::string set_to_fresh_folder(const std::string& variable) const override {
        return with_advice(
            text::concat("export ", quote(variable), "=\"$(mktemp -d /var/tmp/cl.XXXXXX)\""),
            "to make it last, make the usual folder one that this user can write");
    }

    std::string install(Package package) const override {
        switch (package) {
            case Package::pocl: return packages_.install("pocl", "pocl");
            case Package::loader:
            case Package::loader_link:
                return packages_.install("opencl-icd-loader", "khronos-opencl-icd-loader");
            case Package::linker: return "xcode-select --install";
            default: return "update macOS, which holds the drivers of all its GPUs";
        }
    }

    std::string install_32_bit(Package) const override {
        return "use a 64-bit build of the program, as macOS runs no other";
    }

    std::string supply(const Candidate& driver, const LinkProblem& link) const override {
        if (auto command = reinstall(driver); !command.empty()) return command;
        if (!link.would_do.empty()) return prefer_folder_of(link.would_do);
        return "reinstall the driver and its libraries from one release";
    }

    std::string reinstall(const Candidate& driver) const override {
        return packages_.reinstall(driver);
    }

    std::string register_driver(const Candidate& driver) const override {
        return add_manifest(driver, packages_.vendors_folder());
    }

    std::string make_readable(const std::string& path) const override {
        return as_root(
            text::concat("chmod a+rX ", quote(os::posix_paths.parent(path)), ' ', quote(path)));
    }

    std::string use_anycl(const Program& program) const override {
        if (program.uses_framework()) return leave_framework(program);
        const auto& protection = program.protection;
        if (protection && protection->file == program.path) return avoid_protection(program);
        auto run = run_arguments(program);
        if (protection && !protection->script.empty()) run += ' ' + quote(protection->script);
        const auto command =
            program.foreign_machine.empty()
                ? anycl(run)
                : text::concat(macos_command_for(program.foreign_machine), ' ', run);
        return with_advice(command,
                           is_library(program) ? "the program that loads this library" : "");
    }

    std::string use_loader(const Program&, const std::string& copy) const override {
        return prefer_folder_of(copy);
    }

private:
    static bool is_library(const Program& program) {
        return program.path.ends_with(".so") || program.path.ends_with(".dylib");
    }

    std::string run_arguments(const Program& program) const {
        return "run -- " + (is_library(program) ? "PROGRAM" : quote(program.path));
    }

    /// Only another build of the program can reach a loader.
    std::string leave_framework(const Program& program) const {
        if (!text::contains(program.user, "/pyopencl/")) {
            return with_advice("brew install opencl-icd-loader opencl-headers",
                               "then build the program with that libOpenCL, in place of -framework "
                               "OpenCL. That loader cannot see Apple's GPU, so for the GPU use: " +
                                   anycl(run_arguments(program)));
        }
        // Without the wrapper, that loader would not offer Apple's devices.
        const std::string wanted = "pyopencl pocl ocl_icd_wrapper_apple";
        return with_advice(packages_.is_condas(program.user)
                               ? "pip uninstall pyopencl && " + packages_.install("", wanted)
                               : packages_.create_environment(wanted),
                           "conda-forge's PyOpenCL uses a loader; or, with anycl's package: python "
                           "-m anycl SCRIPT");
    }

    std::string avoid_protection(const Program& program) const {
        if (discovery::is_python(program.path)) {
            return with_advice(packages_.install("python", "python"),
                               "then use that Python, which keeps its variables");
        }
        const auto& script = program.protection->script;
        if (!script.empty() || program.loader_names.empty()) {
            return text::concat("put `", anycl("run --"),
                                "` directly before the program that uses OpenCL",
                                script.empty() ? "" : ", inside " + quote(script));
        }
        return "use a build of the program that is not restricted, such as Homebrew's or conda's";
    }

    /// dyld looks in DYLD_LIBRARY_PATH first, even for a library that is named by its path.
    std::string prefer_folder_of(const std::string& library) const {
        return text::concat("export DYLD_LIBRARY_PATH=", quote(os::posix_paths.parent(library)),
                            R"("${DYLD_LIBRARY_PATH:+:$DYLD_LIBRARY_PATH}")");
    }

    /// The framework and an adopted driver have no manifest to rename.
    std::string disable_entry(const Candidate& driver) const override {
        if (os::posix_paths.is_absolute(driver.source)) return disable_manifests({driver.source});
        const auto others = useful_libraries(facts_.drivers, driver);
        if (others.empty()) return set({{discovery::variable::strict, "1"}});
        return set({{discovery::variable::vendors, text::join(others, ":")}});
    }

    /// Homebrew's folders belong to the user, and /opt/local is that of MacPorts.
    bool is_systems(const std::string& path) const override {
        return std::ranges::any_of(
            std::array{"/etc", "/private/etc", "/Library", "/opt/local"},
            [&path](auto folder) { return os::posix_paths.is_within(path, folder); });
    }

    MacosPackages packages_{system_};
};

}  // namespace

std::unique_ptr<FixBuilder> macos_fix_builder(const Facts& facts) {
    return std::make_unique<MacosFixBuilder>(facts);
}

}  // namespace anycl::doctor
