#include "cli/sanitize.hpp"

#include <list>

#include <nlohmann/json.hpp>

#include "cli/exit_status.hpp"
#include "cli/own_files.hpp"
#include "cli/tool_run.hpp"
#include "discovery/settings.hpp"
#include "layers/report/process_faults.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

using layers::report::ProcessEnd;
using text::Severity;

/// Oclgrind does not register its driver, which lies in the prefix of its command.
std::string find_oclgrind(const os::Environment& environment) {
    std::vector<std::string> prefixes;
    if (const auto command = os::find_program("oclgrind", environment); !command.empty())
        prefixes.push_back(os::parent(os::parent(os::real_path(command))));
    if (os::is_posix()) prefixes.insert(prefixes.end(), {"/usr/local", "/usr"});
    const auto name = os::is_windows() ? "oclgrind-rt-icd.dll" : "liboclgrind-rt-icd.so";
    for (const auto& prefix : prefixes) {
        for (const char* folder : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
            if (auto path = os::join(os::join(prefix, folder), name); os::is_file(path))
                return path;
        }
    }
    throw UsageError(
        "--exact needs Oclgrind, which is not installed or not on PATH; Debian's, Ubuntu's "
        "and conda-forge's package is called oclgrind");
}

void select_oclgrind(os::Environment& environment) {
    namespace variable = discovery::variable;
    environment.set(variable::vendors, find_oclgrind(environment));
    environment.unset(variable::filenames)
        .unset(variable::devices)
        .set(layers::overruns_variable, layers::exact_overruns);
    // After its usual 1,000 reports, one kernel's fault would hide all later ones.
    if (!environment.has("OCLGRIND_MAX_ERRORS")) environment.set("OCLGRIND_MAX_ERRORS", "100000");
}

ProcessEnd end_of_program(const os::Completion& completion) {
    if (completion.end != os::Completion::End::signalled)
        return {"the program ended abruptly",
                completion.code == 0 ? Severity::note : Severity::warning};
    const auto signal = os::signal_name(completion.code);
    if (!os::is_fault(completion.code))
        return {text::concat("the program was stopped (", signal, ')'), Severity::note};
    // An abort comes from host code, such as a failed assertion.
    return {text::concat("the program crashed (", signal, ')'),
            signal == "SIGABRT" ? Severity::warning : Severity::error};
}

class SanitizeListener : public Listener {
public:
    layers::Sink& begin_process(std::int64_t id, bool is_program) override {
        return processes_.emplace_back(Process{id, is_program}).faults;
    }

    void end_process(layers::Sink& sink, const layers::ChannelReader& channel) override {
        static_cast<layers::report::ProcessFaults&>(sink).close(channel);
    }

    layers::report::Verdict conclude(const os::Completion& completion) {
        layers::report::Verdict verdict;
        if (completion.end == os::Completion::End::signalled)
            verdict.abrupt_end = end_of_program(completion).description;
        for (auto& [id, is_program, faults] : processes_) {
            // Only its parent knows how another process ended, and fails too if that was a crash.
            const ProcessEnd other{text::concat("process ", id, " ended abruptly"),
                                   completion.succeeded() ? Severity::warning : Severity::error};
            faults.conclude(is_program ? end_of_program(completion) : other, verdict);
        }
        return verdict;
    }

private:
    struct Process {
        std::int64_t id = 0;
        bool is_program = false;
        layers::report::ProcessFaults faults;
    };

    std::list<Process> processes_;
};

}  // namespace

int execute(const SanitizeOptions& options) {
    auto environment = environment_for(options.run, "sanitize");
    if (options.is_exact && !options.run.devices.empty())
        throw UsageError("--exact runs on Oclgrind's one device, so it takes no --device");
    environment.set(layers::overruns_variable, options.has_no_guards ? "unchecked" : "");
    if (options.is_exact) select_oclgrind(environment);
    require_writable(options.json);

    SanitizeListener listener;
    const auto run =
        run_with_layer(options.run, environment, discovery::variable::sanitize_to, listener);
    if (run.start_status != 0) return run.start_status;
    auto verdict = listener.conclude(run.completion);
    if (!options.is_exact && verdict.launches > 0)
        verdict.unchecked.insert(
            "reads out of bounds, and local and private memory; --exact covers those");
    if (options.has_no_guards) verdict.unchecked.insert("overruns, as --no-guards was given");
    const bool is_delivered =
        deliver_report(options.json, to_json(verdict),
                       '\n' + to_text(verdict, styled_for_errors, own_command(), options.verbose));
    if (!run.completion.succeeded()) os::end_like(run.completion);
    if (!verdict.ok()) return exit_fault_found;
    return is_delivered ? exit_ok : exit_usage_error;
}

}  // namespace anycl::cli
