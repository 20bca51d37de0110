#include <algorithm>

#include "doctor/gather/laboratory.hpp"
#include "doctor/vendors.hpp"
#include "os/accounts.hpp"
#include "os/paths.hpp"
#include "os/scratch_folder.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {
namespace {

struct OptIn {
    const char* variable;
    const char* value;
    /// AMD's runtime reads it without getenv(), so the helper cannot tell that it does.
    bool always_try = false;
};

/// For one variable, the first value that helps is kept.
constexpr OptIn opt_ins[] = {
    {"RUSTICL_ENABLE", "radeonsi"},    {"RUSTICL_ENABLE", "iris"},
    {"RUSTICL_ENABLE", "nouveau"},     {"RUSTICL_ENABLE", "panfrost,asahi,freedreno,v3d"},
    {"RUSTICL_ENABLE", "llvmpipe"},    {"NOUVEAU_ENABLE_CL", "1"},
    {"ROC_ENABLE_PRE_VEGA", "1", true}};

struct Attempt {
    Driver* driver;
    Experiment experiment;
    Test test;
};

bool has_read(const discovery::Verdict& verdict, const std::string& variable) {
    return std::ranges::count(verdict.variables, variable) > 0;
}

class Planner {
public:
    Planner(const os::Environment& environment, std::string scratch)
        : environment_(environment), scratch_(std::move(scratch)) {}

    void plan(Driver& driver) {
        const auto& fault = driver.alone.fault;
        if (!driver.alone.probed) return;
        if (!fault) plan_visibility(driver);
        if (driver.devices.empty() && (!fault || fault->kind == discovery::Fault::Kind::crashed)) {
            if (devices_of(driver.alone.listing).empty())
                plan_folders(driver, driver.alone, std::nullopt);
        }
        const auto broken =
            std::ranges::find_if(driver.devices, [](const discovery::Verdict& verdict) {
                return verdict.fault && verdict.fault->kind != discovery::Fault::Kind::hung;
            });
        if (broken == driver.devices.end()) return;
        plan_folders(driver, *broken, broken - driver.devices.begin());
        if (!os::on_windows) plan_path(driver, broken - driver.devices.begin());
    }

    std::vector<Attempt> attempts;

private:
    void add(Driver& driver, Experiment experiment, const std::string& value,
             std::optional<std::size_t> device = std::nullopt) {
        Test test{{{driver.candidate.library}, device}, {{experiment.variable, value}}};
        attempts.push_back({&driver, std::move(experiment), std::move(test)});
    }

    void plan_visibility(Driver& driver) {
        for (const auto& hider : hiding_variables()) {
            const std::string name(hider.variable);
            if (environment_.has(name))
                add(driver, {Experiment::Kind::unhide, name, environment_.get(name)}, "");
        }
        if (!devices_of(driver.alone.listing).empty()) return;
        for (const auto& [name, value, always_try] : opt_ins) {
            if (always_try || has_read(driver.alone, name))
                add(driver, {Experiment::Kind::opt_in, name, value}, value);
        }
    }

    /// PoCL runs the linker by its bare name, and a service may have no PATH.
    void plan_path(Driver& driver, std::size_t device) {
        auto folders = text::split(environment_.get("PATH"), os::list_separator);
        if (std::ranges::count(folders, "/usr/bin") > 0) return;
        folders.emplace_back("/usr/bin");
        add(driver, {Experiment::Kind::usual_path, "PATH", "/usr/bin"},
            text::join(folders, os::list_separator), device);
    }

    /// Any variable that the driver has read and that sounds like a folder is a suspect.
    void plan_folders(Driver& driver, const discovery::Verdict& verdict,
                      std::optional<std::size_t> device) {
        if (scratch_.empty()) return;
        for (const auto& name : verdict.variables) {
            const bool is_cache =
                text::contains(name, "CACHE") &&
                (name.ends_with("_DIR") || name.ends_with("_PATH") || name.ends_with("_HOME"));
            if (!is_cache && !text::has_word("TMPDIR TMP TEMP HOME", name)) continue;
            const auto problem = problem_behind(name);
            if (!problem.empty())
                add(driver, {Experiment::Kind::fresh_folder, name, problem}, scratch_, device);
        }
    }

    /// Looks at the folder that the variable names, or at those that stand in when it is unset.
    std::string problem_behind(const std::string& name) const {
        const auto value = environment_.get(name);
        Strings folders{value};
        if (name == "XDG_CACHE_HOME" || name == "HOME") {
            const auto home = environment_.get("HOME");
            const auto cache = name == "HOME" || value.empty() ? home + "/.cache" : value;
            folders = {cache, cache + "/pocl", cache + "/pocl/kcache"};
            if (name == "HOME") folders.push_back(home + "/.nv");
        } else if (value.empty()) {
            // Without it, some drivers write in the working folder.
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

    const os::Environment& environment_;
    std::string scratch_;
};

bool has_helped(const Attempt& attempt, const discovery::Verdict& verdict) {
    if (!verdict.probed || verdict.fault) return false;
    return attempt.test.trial.device ||
           devices_of(verdict.listing).size() > devices_of(attempt.driver->alone.listing).size();
}

}  // namespace

void run_experiments(std::vector<Driver>& drivers, const discovery::Host& host,
                     const discovery::Prober& prober, const Progress& progress) {
    const os::ScratchFolder scratch;
    Planner planner(host.environment, scratch.path());
    for (Driver& driver : drivers) planner.plan(driver);

    std::vector<Test> tests;
    tests.reserve(planner.attempts.size());
    for (const Attempt& attempt : planner.attempts) tests.push_back(attempt.test);
    const auto results = run_tests(prober, tests, progress);

    for (std::size_t i = 0; i < results.size(); ++i) {
        auto& [driver, experiment, test] = planner.attempts[i];
        const bool is_new =
            std::ranges::count(driver->experiments, experiment.kind, &Experiment::kind) == 0;
        if (!is_new || !has_helped(planner.attempts[i], results[i].verdict)) continue;
        experiment.listing = results[i].verdict.listing;
        driver->experiments.push_back(std::move(experiment));
    }
}

}  // namespace anycl::doctor
