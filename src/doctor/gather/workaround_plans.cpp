#include "doctor/gather/workaround_plans.hpp"

#include <algorithm>

#include "doctor/board_gpus.hpp"
#include "doctor/gather/parts.hpp"
#include "doctor/vendors.hpp"
#include "os/accounts.hpp"
#include "os/library.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

using Change = Workaround::Kind;

constexpr std::size_t most_supplied_libraries = 6;

/// Returns libc's path. It is harmless under any name, as every process has loaded it already.
std::string dummy_library() {
    for (const auto& module : os::loaded_modules()) {
        if (os::file_name(module.path).starts_with("libc.so")) return module.path;
    }
    return {};
}

class Planner {
public:
    Planner(const Driver& driver, const discovery::Host& host, std::string scratch)
        : driver_(driver),
          verdict_(driver.primary_verdict()),
          host_(host),
          environment_(host.environment),
          scratch_(std::move(scratch)) {}

    std::vector<Attempt> plan(const Hardware& hardware) && {
        if (!driver_.alone.fault) plan_unhiding();
        const bool has_no_device = devices_of(driver_.alone.listing).empty();
        if (verdict_.has_hung() || (!has_no_device && !driver_.broken_device()))
            return std::move(attempts_);

        if (has_no_device) plan_opt_ins(hardware);
        plan_folders();
        if (os::is_macos(host_.system) && !has_no_device) plan_sdk();
        if (os::is_posix(host_.system)) plan_limits();
        if (!os::is_linux(host_.system)) return std::move(attempts_);
        if (!has_no_device) plan_path();
        plan_own_libraries();
        plan_supplies();
        return std::move(attempts_);
    }

private:
    Probe& add(Workaround workaround, Variables changes = {}) {
        // Unhiding changes the list of devices, so the known device indexes do not apply.
        const auto device =
            workaround.kind == Change::unhide ? std::nullopt : driver_.broken_device();
        Probe probe{{{driver_.candidate.library}, device}, std::move(changes)};
        return attempts_.emplace_back(Attempt{std::move(workaround), std::move(probe)}).probe;
    }

    bool has_read(const std::string& variable) const {
        return std::ranges::count(verdict_.variables, variable) > 0;
    }

    std::string with_entry(const char* variable, const std::string& entry) const {
        return os::Environment(environment_).prepend(variable, entry).get(variable);
    }

    void plan_unhiding() {
        for (const auto& hider : hiding_variables()) {
            const std::string name(hider.variable);
            if (environment_.has(name))
                add({Change::unhide, name, environment_.get(name)}, {{name, ""}});
        }
    }

    void opt_in(const std::string& name, const std::string& value, const Variables& others = {}) {
        auto changes = others;
        changes[name] = value;
        add({.kind = Change::opt_in, .variable = name, .value = value, .others = others}, changes);
    }

    void plan_opt_ins(const Hardware& hardware) {
        if (has_read("RUSTICL_ENABLE")) {
            for (const Gpu& gpu : hardware.other_gpus) {
                const BoardGpu* board = board_gpu(gpu);
                if (board && !board->rusticl_name.empty())
                    opt_in("RUSTICL_ENABLE", std::string(board->rusticl_name));
            }
            for (const char* name :
                 {"radeonsi", "iris", "nouveau", "panfrost,asahi,freedreno,v3d", "llvmpipe"})
                opt_in("RUSTICL_ENABLE", name);
        }
        if (has_read("NOUVEAU_ENABLE_CL")) opt_in("NOUVEAU_ENABLE_CL", "1");
        // Linux 6.8 changed the size of the address space that i915 reports.
        if (vendor_of(driver_.candidate) == vendor::intel || has_read("NEOReadDebugKeys"))
            opt_in("NEOReadDebugKeys", "1", {{"OverrideGpuAddressSpace", "48"}});
        // AMD's runtime reads this variable without getenv(), so the probe helper cannot see the
        // read.
        if (vendor_of(driver_.candidate) == vendor::amd || has_read("ROC_ENABLE_PRE_VEGA"))
            opt_in("ROC_ENABLE_PRE_VEGA", "1");
    }

    /// PoCL runs the linker by its bare name, and a service may have no PATH.
    void plan_path() {
        if (std::ranges::count(text::split(environment_.get("PATH"), ":"), "/usr/bin") == 0)
            add({Change::usual_path, "PATH", "/usr/bin"},
                {{"PATH", with_entry("PATH", "/usr/bin")}});
    }

    /// The Clang inside PoCL learns of Apple's SDK only from SDKROOT, or from where it was built.
    void plan_sdk() {
        if (const auto sdk = find_macos_sdk(host_);
            !sdk.empty() && sdk != environment_.get("SDKROOT"))
            add({Change::named_sdk, "SDKROOT", sdk}, {{"SDKROOT", sdk}});
    }

    void plan_limits() {
        if (std::ranges::any_of(os::tight_limits(), &os::Limit::can_be_lifted))
            add({Change::lifted_limits}).options = {"--lift-limits"};
    }

    void plan_own_libraries() {
        Strings options;
        // The dynamic linker initialises a library after its dependencies, so the strays are
        // already in a valid order for preloading.
        for (const auto& stray : driver_.strays) {
            if (!stray.own_copy.empty())
                options.insert(options.end(), {"--preload", stray.own_copy});
        }
        if (!options.empty()) add({Change::own_libraries}).options = std::move(options);
    }

    /// Without a real copy of a library, a dummy at least shows whether the driver gives up for
    /// lack of it.
    void plan_supplies() {
        for (std::size_t i = 0; i < std::min(driver_.links.size(), most_supplied_libraries); ++i) {
            const LinkProblem& link = driver_.links[i];
            const auto& name = link.chain.back();
            if (!link.at_run_time || !os::is_bare_name(name) || scratch_.empty()) continue;
            auto folder = os::parent(link.would_do);
            if (link.would_do.empty()) {
                folder = os::join(scratch_, text::checksum(name));
                os::make_own_folders(folder);
                os::make_link(os::join(folder, name), dummy_library());
            }
            add({Change::supplied_library, "", name},
                {{"LD_LIBRARY_PATH", with_entry("LD_LIBRARY_PATH", folder)}});
        }
    }

    /// Any variable that the driver has read and whose name suggests a folder is a suspect.
    void plan_folders() {
        if (scratch_.empty()) return;
        for (const auto& name : verdict_.variables) {
            const bool is_cache =
                text::contains(name, "CACHE") &&
                (name.ends_with("_DIR") || name.ends_with("_PATH") || name.ends_with("_HOME"));
            if (!is_cache && !text::has_word("TMPDIR TMP TEMP HOME", name)) continue;
            if (const auto problem = problem_behind(name); !problem.empty())
                add({Change::fresh_folder, name, problem}, {{name, scratch_}});
        }
    }

    /// Returns why the variable's folder, or its default if it is unset, cannot be written.
    std::string problem_behind(const std::string& name) const {
        const auto value = environment_.get(name);
        Strings folders{value};
        if (name == "XDG_CACHE_HOME" || name == "HOME") {
            const auto home = environment_.get("HOME");
            const auto cache = name == "HOME" || value.empty() ? home + "/.cache" : value;
            folders = {cache, cache + "/pocl", cache + "/pocl/kcache"};
            if (name == "HOME") folders.push_back(home + "/.nv");
        } else if (value.empty()) {
            // Without TMPDIR, some drivers write in the working directory.
            folders = name == "TMPDIR" ? Strings{"/tmp", os::absolute_path(".")} : Strings{};
        }
        for (const auto& folder : folders) {
            auto problem = os::why_unwritable(folder);
            if (problem.empty()) continue;
            return os::exists(folder) ? problem
                                      : text::concat(folder, " cannot be made, as ", problem);
        }
        return {};
    }

    const Driver& driver_;
    const discovery::Verdict& verdict_;
    const discovery::Host& host_;
    const os::Environment& environment_;
    std::string scratch_;
    std::vector<Attempt> attempts_;
};

}  // namespace

std::vector<Attempt> plan_workarounds(const Driver& driver, const discovery::Host& host,
                                      const Hardware& hardware, const std::string& scratch) {
    if (!driver.alone.probed) return {};
    return Planner(driver, host, scratch).plan(hardware);
}

}  // namespace anycl::doctor
