// Builds fixes for cmd, which every Windows has and which conda's prompt runs.
#include <span>

#include <fmt/core.h>

#include "discovery/windows_sources.hpp"
#include "doctor/fix_builder.hpp"
#include "doctor/vendors.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using discovery::Fate;
using discovery::Origin;
using os::windows_paths;
using text::cmd_quote;

/// Escapes text for cmd where quotation marks would become part of the text. %NAME% becomes
/// ^%NAME^%, and no variable has that name.
std::string with_carets(std::string_view text) {
    std::string escaped;
    for (const char letter : text::printable(text)) {
        if (text::contains("\"%&()<>^|", {&letter, 1})) escaped += '^';
        escaped += letter;
    }
    return escaped;
}

class WindowsFixBuilder final : public FixBuilder {
public:
    using FixBuilder::FixBuilder;

    std::string quote(std::string_view text) const override { return cmd_quote(text); }

    std::string with_advice(const std::string& command, std::string_view advice) const override {
        constexpr std::string_view mark = " & rem ";
        return text::concat(command, text::contains(command, mark) ? "; " : mark,
                            text::printable(advice));
    }

    std::string as_root(const std::string& command) const override {
        return system_.is_root ? command : with_advice(command, "as administrator");
    }

    std::string_view system_log() const override { return "Event Viewer"; }

    std::string set(const Variables& variables) const override {
        Strings steps;
        for (const auto& [name, value] : variables) steps.push_back(assign(name, value));
        return with_advice(text::join(steps, " & "), "to make it last, also use setx");
    }

    std::string unset(const std::string& variable) const override {
        return with_advice(assign(variable, ""),
                           "to make it last, remove it under Environment Variables in sysdm.cpl");
    }

    std::string set_to_fresh_folder(const std::string& variable) const override {
        return fmt::format(
            R"(mkdir "%USERPROFILE%\opencl-cache" & set "{}=%USERPROFILE%\opencl-cache")",
            with_carets(variable));
    }

    std::string install(Package package) const override {
        switch (package) {
            case Package::nvidia:
            case Package::nvidia_module:
                return download("https://www.nvidia.com/drivers", "NVIDIA's current driver");
            case Package::amd:
                return download("https://www.amd.com/en/support", "AMD's current driver");
            case Package::intel:
                return download("https://www.intel.com/content/www/us/en/support/detect.html",
                                "Intel's current graphics driver");
            case Package::pocl: return download("https://github.com/pocl/pocl/releases", "PoCL");
            case Package::linker: return "install the Build Tools for Visual Studio";
            default: return "install the GPU vendor's current driver, which brings OpenCL.dll";
        }
    }

    std::string install_32_bit(Package package) const override {
        return package == Package::pocl
                   ? "install a driver that has a 32-bit part, as those of NVIDIA, AMD and Intel do"
                   : "put the 32-bit build of anycl's OpenCL.dll and anycl-probe.exe beside the "
                     "program";
    }

    std::string supply(const Candidate& driver, const LinkProblem& link) const override {
        const auto name = text::lower(link.chain.empty() ? "" : link.chain.back());
        if (name.starts_with("vcruntime14") || name.starts_with("msvcp14"))
            return "winget install Microsoft.VCRedist.2015+." +
                   std::string(system_.is_32_bit ? "x86" : "x64");
        // A fix must not change the DriverStore, which holds an adapter's driver.
        if (!link.would_do.empty() && driver.origin != Origin::adapter) {
            const auto folder = windows_paths.parent(driver.library);
            return in_folder(folder, copy_into(folder, link.would_do));
        }
        const auto command = reinstall(driver);
        return command.empty() ? "reinstall the driver and its libraries from one release"
                               : command;
    }

    std::string reinstall(const Candidate& driver) const override {
        if (driver.origin == Origin::package) return {};
        switch (vendor_of(driver)) {
            case vendor::nvidia: return install(Package::nvidia);
            case vendor::amd: return install(Package::amd);
            case vendor::intel: return install(Package::intel);
            default: return {};
        }
    }

    std::string register_driver(const Candidate& driver) const override {
        return as_root(set_value(discovery::vendors_key(system_.is_wow), driver.library, 0));
    }

    std::string disable_manifests(const Strings& paths) const override {
        Strings steps;
        for (const auto& path : paths) steps.push_back(set_aside(path));
        return in_folder(paths.front(), text::join(steps, " && "));
    }

    std::string make_readable(const std::string& path) const override {
        // This SID is the group Users, whatever the system's language.
        return as_root(fmt::format("icacls {} /grant *S-1-5-32-545:RX", cmd_quote(path)));
    }

    std::string use_anycl(const Program& program) const override {
        const bool can_unpack = !system_.standalone_command.empty();
        if (!program.foreign_machine.empty() || (system_.own_files.empty() && !can_unpack)) {
            return fmt::format("put anycl's OpenCL.dll and anycl-probe.exe{}{} into {}",
                               program.foreign_machine.empty() ? "" : " for ",
                               program.foreign_machine, cmd_quote(program.winning_folder));
        }
        return put_first(program, system_.own_files);
    }

    std::string use_loader(const Program& program, const std::string& copy) const override {
        return put_first(program, {copy});
    }

private:
    static constexpr const char* loader_name = "OpenCL.dll";

    static std::string assign(const std::string& variable, const std::string& value) {
        const auto assignment = text::printable(variable + '=' + value);
        if (assignment.find_first_of("\"%") == std::string::npos)
            return fmt::format("set \"{}\"", assignment);
        return fmt::format("(set {})", with_carets(assignment));
    }

    std::string rewrite_entry(const Candidate& driver) const override {
        if (driver.origin == Origin::adapter) return update_adapter(driver);
        if (driver.origin != Origin::registry) return write_manifest(driver);
        const auto entry = set_value(driver.source, driver.library, 0);
        return as_root(driver.name == driver.library ? entry
                                                     : delete_value(driver) + " && " + entry);
    }

    std::string disable_entry(const Candidate& driver) const override {
        if (driver.origin == Origin::adapter) return update_adapter(driver);
        if (driver.origin == Origin::package) {
            return fmt::format("powershell -Command \"Get-AppxPackage {} | Remove-AppxPackage\"",
                               discovery::mapping_layers_package);
        }
        if (driver.origin == Origin::registry) {
            // A registry value that can never work is deleted, as one that is only switched off may
            // be switched on again.
            const bool is_beyond_repair =
                driver.library.empty() || !driver.repairs.empty() ||
                driver.fate == Fate::invalid_library || driver.fate == Fate::foreign_library ||
                driver.fate == Fate::is_loader || driver.fate == Fate::nonsense;
            return as_root(is_beyond_repair ? delete_value(driver)
                                            : set_value(driver.source, driver.name, 1));
        }
        if (!driver.is_registered())
            return as_root(set_value(discovery::vendors_key(system_.is_wow), driver.library, 1));
        return disable_manifests({driver.source});
    }

    std::string download(std::string_view address, std::string_view what) const {
        return with_advice(fmt::format("start {}", address), fmt::format("to install {}", what));
    }

    /// Only the adapter's own installer should write to its registry key.
    std::string update_adapter(const Candidate& driver) const {
        const auto command = reinstall(driver);
        return command.empty() ? with_advice("devmgmt.msc", "to update the adapter's driver")
                               : command;
    }

    std::string write_manifest(const Candidate& driver) const {
        return in_folder(driver.source,
                         fmt::format("{} && (echo {})>{}", set_aside(driver.source),
                                     with_carets(driver.library), cmd_quote(driver.source)));
    }

    std::string set_aside(const std::string& manifest) const {
        return fmt::format("move {} {}", cmd_quote(manifest),
                           cmd_quote(free_name(manifest, ".disabled")));
    }

    /// Copies `files` into the folder, the first of them as `name`. With no files, it unpacks
    /// anycl's own.
    std::string supply_loader(const std::string& folder, const std::string& name,
                              const Strings& files) const {
        const auto loader = cmd_quote(windows_paths.join(folder, name));
        if (files.empty()) {
            auto unpack = anycl("unpack " + cmd_quote(folder));
            if (name == loader_name) return unpack;
            return fmt::format("{} && move {} {}", unpack,
                               cmd_quote(windows_paths.join(folder, loader_name)), loader);
        }
        Strings steps{fmt::format("copy {} {}", cmd_quote(files.front()), loader)};
        for (const auto& file : std::span(files).subspan(1))
            steps.push_back(copy_into(folder, file));
        return text::join(steps, " && ");
    }

    /// A wheel's extension module imports its bundled loader by a unique name, so that file must be
    /// replaced.
    std::string replace_own_loader(const std::string& own, const Strings& files) const {
        const auto folder = windows_paths.parent(own);
        return in_folder(folder, rename(own, ".old") + " && " +
                                     supply_loader(folder, windows_paths.file_name(own), files));
    }

    /// A copy in the folder that is searched first wins in every load mode.
    std::string put_first(const Program& program, const Strings& files) const {
        if (program.loader &&
            windows_paths.folded(windows_paths.file_name(program.loader->path)) != "opencl.dll")
            return replace_own_loader(program.loader->path, files);
        const auto& folder = program.winning_folder;
        Strings steps;
        if (program.loader && windows_paths.folded(windows_paths.parent(program.loader->path)) ==
                                  windows_paths.folded(folder))
            steps.push_back(rename(program.loader->path, ".old"));
        if (!program.passed_over.empty()) steps.push_back(rename(program.passed_over, ".old"));
        steps.push_back(supply_loader(folder, loader_name, files));
        return in_folder(folder, text::join(steps, " && "));
    }

    /// Outside the users' own folders, changing a file takes an administrator.
    std::string in_folder(const std::string& path, const std::string& command) const {
        const auto top = text::split(windows_paths.folded(path), "\\");
        const bool is_systems =
            top.size() > 1 && (top[1] == "windows" || top[1].starts_with("program"));
        return is_systems ? as_root(command) : command;
    }

    static std::string copy_into(const std::string& folder, const std::string& file) {
        return fmt::format("copy {} {}", cmd_quote(file),
                           cmd_quote(windows_paths.join(folder, windows_paths.file_name(file))));
    }

    static std::string rename(const std::string& path, const std::string& suffix) {
        return fmt::format("move {} {}", cmd_quote(path), cmd_quote(path + suffix));
    }

    static std::string set_value(const std::string& key, const std::string& name, int value) {
        return fmt::format("reg add {} /v {} /t REG_DWORD /d {} /f", cmd_quote(key),
                           cmd_quote(name), value);
    }

    static std::string delete_value(const Candidate& driver) {
        return fmt::format("reg delete {} /v {} /f", cmd_quote(driver.source),
                           cmd_quote(driver.name));
    }
};

}  // namespace

std::unique_ptr<FixBuilder> windows_fix_builder(const Facts& facts) {
    return std::make_unique<WindowsFixBuilder>(facts);
}

}  // namespace anycl::doctor
