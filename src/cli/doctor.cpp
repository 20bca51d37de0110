#include "cli/doctor.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "cli/doctor_output.hpp"
#include "cli/exit_status.hpp"
#include "cli/explain.hpp"
#include "cli/input.hpp"
#include "doctor/gather.hpp"
#include "os/library.hpp"
#include "os/paths.hpp"
#include "selftest/selftest.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

doctor::Gathered load(const std::string& path) {
    auto facts = doctor::deserialize(read_named_input(path, doctor::largest_facts));
    if (!facts) throw UsageError(input_name(path) + ' ' + facts.error);
    return {std::move(facts.value)};
}

/// Returns the checks that `list` names, in its order and without repeats.
doctor::Strings checks_named(const std::string& list) {
    const auto known = selftest::check_names();
    const auto refuse = [&known](const std::string& name) {
        throw UsageError(text::concat("there is no check '", name, "'; the checks are ",
                                      text::join(known, ", ")));
    };
    doctor::Strings names;
    for (const auto& name : text::split(text::lower(list), ", ")) {
        if (std::ranges::count(known, name) == 0) refuse(name);
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (names.empty()) refuse(list);
    return names;
}

doctor::Gathered examine(const DoctorOptions& options) {
    doctor::Request request{options.program, options.process, show_progress};
    if (options.thorough) {
        request.thorough = {
            os::own_module_path(),
            options.checks ? checks_named(*options.checks) : selftest::check_names(),
            os::Seconds(options.seconds)};
    }
    try {
        auto gathered = doctor::gather(request);
        show_progress("");
        return gathered;
    } catch (const doctor::BadTarget& error) {
        throw UsageError(error.what());
    }
}

}  // namespace

int execute(const DoctorOptions& options) {
    if (options.explain) return execute(ExplainOptions{*options.explain, options.json});
    if (options.save && !os::is_folder(os::parent(*options.save))) {
        throw UsageError(text::concat(*options.save, " cannot be written: there is no folder ",
                                      os::parent(*options.save)));
    }
    const auto [facts, names] = options.from ? load(*options.from) : examine(options);
    // Saved facts and the Markdown report are made to be shared, so they use masked facts.
    const auto anonymous = doctor::masked(facts, names);
    const auto report = doctor::diagnose(options.markdown ? anonymous : facts);
    if (options.json) {
        print_json(to_json(report));
    } else {
        print(options.markdown ? to_markdown(report, anonymous) : to_text(report, options.verbose));
    }
    if (options.save) {
        const auto error = os::write_file(*options.save, doctor::serialize(anonymous));
        if (!error.empty()) throw UsageError(*options.save + ' ' + error);
    }
    return report.ok() ? exit_ok : exit_fault_found;
}

}  // namespace anycl::cli
