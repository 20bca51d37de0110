// Defines the command line. Each subcommand has an options struct and an `execute` overload.
#include "cli/arguments.hpp"

#include <memory>
#include <sstream>
#include <utility>

#include <CLI/CLI.hpp>

#include "cli/check.hpp"
#include "cli/completion.hpp"
#include "cli/deps.hpp"
#include "cli/doctor.hpp"
#include "cli/exit_status.hpp"
#include "cli/explain.hpp"
#include "cli/explain_arguments.hpp"
#include "cli/info.hpp"
#include "cli/manual.hpp"
#include "cli/run.hpp"
#include "cli/sanitize.hpp"
#include "cli/selftest.hpp"
#include "cli/terminal.hpp"
#include "cli/trace.hpp"
#include "cli/unpack.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

/// Creates the options of `command`, and sets `job` to execute them if that command is given.
template <typename Options>
Options& bind(CLI::App* command, Job& job) {
    auto options = std::make_shared<Options>();
    command->callback([options, &job] { job = [options] { return execute(*options); }; });
    return *options;
}

/// CLI11 would turn an empty value into an empty std::optional, as if the option were absent.
template <typename Value>
CLI::Option* add_optional(CLI::App* command, const std::string& name, std::optional<Value>& value,
                          const std::string& type, const std::string& description) {
    const auto store = [&value](const Value& given) { value = given; };
    return command->add_option_function<Value>(name, store, description)->type_name(type);
}

void add_doctor(CLI::App& app, Job& job) {
    auto* command =
        app.add_subcommand("doctor", "Test every device, and say why any is missing or broken");
    auto& options = bind<DoctorOptions>(command, job);
    auto* program = add_optional(command, "--for", options.program, "PROGRAM",
                                 "Also examine a program, library or Python interpreter");
    auto* process = add_optional(command, "--pid", options.process, "PID",
                                 "Also examine a running process, with its environment");
    auto* thorough = command->add_flag("--thorough", options.thorough,
                                       "Also run the array engine's checks on each device");
    add_optional(command, "--checks", options.checks, "CHECK",
                 "With --thorough: only these checks, separated by commas")
        ->needs(thorough);
    command
        ->add_option("--seconds", options.seconds,
                     "With --thorough: the time for each device, by default 60")
        ->type_name("N")
        ->check(CLI::Range(1, 86'400).description(""))
        ->needs(thorough);
    auto* save = add_optional(command, "--save", options.save, "FILE",
                              "Write the facts, with home and user names masked");
    auto* from = add_optional(command, "--from", options.from, "FILE",
                              "Diagnose saved facts instead of this machine; - is standard input");
    auto* explain = add_optional(command, "--explain", options.explain, "TEXT",
                                 "Describe a kind of finding, or an error, as anycl explain does");
    auto* json = command->add_flag("--json", options.json, "Print one JSON object");
    auto* markdown =
        command->add_flag("--markdown", options.markdown, "Print a report to paste into an issue");
    command->add_flag("-v,--verbose", options.verbose, "Show notes too");
    program->excludes(process);
    from->excludes(program, process, thorough);
    json->excludes(markdown);
    explain->excludes(program, process, save, from, markdown, thorough);
}

void add_explain(CLI::App& app, Job& job) {
    auto* command = app.add_subcommand("explain", "Say what an error means, and what to run next");
    command->footer("Examples: anycl explain -1001, or clinfo 2>&1 | anycl explain -");
    auto& options = bind<ExplainOptions>(command, job);
    command
        ->add_option("TEXT", options.text,
                     "A message, a log, an error code or a finding's id; - is standard input")
        ->required();
    command->add_flag("--json", options.json, "Print one JSON object");
}

void add_selftest(CLI::App& app, Job& job) {
    auto* command = app.add_subcommand("selftest")->group("");
    auto& options = bind<SelftestOptions>(command, job);
    command->add_option("DRIVER", options.driver);
    command->add_option("DEVICE", options.device);
    command->add_option("CHECKS", options.checks);
    command->add_option("--milliseconds", options.milliseconds);
    command->add_option("--step-milliseconds", options.step_milliseconds);
}

void add_info(CLI::App& app, Job& job) {
    auto* command = app.add_subcommand("info", "Show the platforms and devices");
    auto& options = bind<InfoOptions>(command, job);
    command->add_flag("-a,--all", options.all, "Every property, under its CL_* name");
    command->add_flag("--json", options.json, "Every property, as JSON");
    command->add_option("--build-on", options.build_on)->group("");
}

void add_deps(CLI::App& app, Job& job) {
    auto* command = app.add_subcommand(
        "deps", "Show the libraries that an ELF, PE or Mach-O file gets, and what they lack");
    auto& options = bind<DepsOptions>(command, job);
    const auto add_list = [command](const char* name, auto& list, const char* help) {
        return command->add_option(name, list, help)->allow_extra_args(false);
    };
    command->add_option("FILE", options.file, "A program or library; it is never run")->required();
    auto* json = command->add_flag("--json", options.json, "Print JSON");
    command->add_flag("--dot", options.dot, "Print a graph for Graphviz")->excludes(json);
    command->add_option("--host", options.host, "The program that opens FILE")->type_name("FILE");
    command->add_option("--sysroot", options.sysroot, "The folder that stands for / or C:\\")
        ->type_name("DIR");
    command->add_option("--cwd", options.working_folder, "The process's working folder")
        ->type_name("DIR");
    add_list("--loaded", options.loaded, "A library that the process has loaded already")
        ->type_name("FILE");
    command->add_flag("--lazy", options.lazy, "ELF, Mach-O: FILE is opened with RTLD_LAZY");
    command
        ->add_option("--load-mode", options.load_mode,
                     "PE: standard, unsafe, altered, dll-directory, search-flags or packaged")
        ->type_name("MODE");
    add_list("--path", options.path, "PE: the folders of PATH, separated by ;")->type_name("DIRS");
    add_list("--dll-dir", options.dll_folders, "PE: a folder that the process adds to the search")
        ->type_name("DIR");
    command->add_option("--arch", options.architecture, "Mach-O: the process is arm64 or x86_64")
        ->type_name("ARCH");
    command->add_option("--macos", options.macos, "Mach-O: the release of macOS, such as 13.6")
        ->type_name("RELEASE");
}

void add_check(CLI::App& app, Job& job, std::vector<std::string> compiler_options) {
    auto* command = app.add_subcommand("check", "Build a kernel on every device");
    command->footer(
        "Compiler options, such as -D NAME=VALUE, -I DIR and -cl-std=CL2.0, are passed on.");
    auto& options = bind<CheckOptions>(command, job);
    command->add_option("KERNEL", options.file, "A file of OpenCL C; - is standard input")
        ->required();
    command
        ->add_option("-d,--device", options.devices,
                     "Only these devices: a type, an index or part of a name")
        ->type_name("SPEC");
    command->add_flag("--json", options.json, "Print one JSON object");
    options.compiler_options = std::move(compiler_options);
}

/// Removes the program and its arguments from the end of a command that runs one, as CLI11 must
/// not parse them.
std::vector<std::string> take_program(int& argc, const char* const* argv) {
    if (argc < 2 || !text::has_word("run trace sanitize", argv[1])) return {};
    int end = 2;
    while (end < argc && argv[end][0] == '-' && std::string_view(argv[end]) != "--")
        end += text::has_word("-d --device -o --output --json", argv[end]) ? 2 : 1;
    if (end >= argc) return {};
    const int start = end + static_cast<int>(std::string_view(argv[end]) == "--");
    return {argv + start, argv + std::exchange(argc, end)};
}

void add_program(CLI::App* command, RunOptions& options, const std::vector<std::string>& program) {
    command
        ->add_option(
            "-d,--device", options.devices,
            "The devices that the program sees, in order: a type, an index or part of a name")
        ->type_name("SPEC");
    command->add_option("program", "The program and its arguments")->type_name("PROGRAM ARGS...");
    options.program = program;
}

void add_run(CLI::App& app, Job& job, const std::vector<std::string>& program) {
    auto* command = app.add_subcommand("run", "Run a program on anycl's loader");
    command->footer("Example: anycl run --device gpu -- clinfo -l");
    add_program(command, bind<RunOptions>(command, job), program);
}

void add_trace(CLI::App& app, Job& job, const std::vector<std::string>& program) {
    auto* command = app.add_subcommand("trace", "Run a program, and show where its time goes");
    command->footer("Example: anycl trace -o timeline.json -- python train.py");
    auto& options = bind<TraceOptions>(command, job);
    add_optional(command, "-o,--output", options.timeline, "FILE",
                 "Write a timeline for Perfetto or Chrome");
    add_optional(command, "--json", options.json, "FILE", "Also write the report as JSON");
    command->add_flag("--calls", options.logs_calls, "Log each call with its arguments");
    add_program(command, options.run, program);
}

void add_sanitize(CLI::App& app, Job& job, const std::vector<std::string>& program) {
    auto* command =
        app.add_subcommand("sanitize", "Run a program, and find its overruns, races and misuse");
    command->footer("Example: anycl sanitize -- ./simulation");
    auto& options = bind<SanitizeOptions>(command, job);
    auto* exact =
        command->add_flag("--exact", options.is_exact,
                          "Run on Oclgrind, which is slow and also finds reads and source lines");
    command
        ->add_flag("--no-guards", options.has_no_guards,
                   "Leave buffers as they are, and look for no overrun")
        ->excludes(exact);
    add_optional(command, "--json", options.json, "FILE", "Also write the report as JSON");
    command->add_flag("-v,--verbose", options.verbose, "List every leak");
    add_program(command, options.run, program);
}

void add_unpack(CLI::App& app, Job& job) {
    auto* command = app.add_subcommand("unpack", "Write the loader and its helper into a folder");
    command->add_option("DIR", bind<UnpackOptions>(command, job).folder, "An existing folder")
        ->required();
}

/// `manual` and `completion` describe all the commands, so they are added last.
void add_self_descriptions(CLI::App& app, Job& job) {
    auto* manual = app.add_subcommand("manual", "Print the manual page, for man -l -");
    auto* completion = app.add_subcommand("completion", "Print a shell's completion script");
    completion->footer("Example: source <(anycl completion bash)");
    auto& options = bind<CompletionOptions>(completion, job);
    completion->add_option("SHELL", options.shell, "bash, fish or zsh")->required();
    options.spec = bind<ManualOptions>(manual, job).spec = spec_of(app);
}

Job printing(std::string output, int status) {
    return [output = std::move(output), status] {
        print(output);
        return status;
    };
}

}  // namespace

Job parse_command_line(int argc, const char* const* argv) {
    CLI::App app("OpenCL that starts on any machine, or says exactly why not.", "anycl");
    app.set_version_flag("--version", "anycl " ANYCL_VERSION);
    // Otherwise, on Windows, a path such as /kernels/a.cl would be parsed as an option.
    app.allow_windows_style_options(false);
    app.require_subcommand(0, 1);

    std::vector<const char*> arguments(argv, argv + argc);
    auto compiler_options = take_compiler_options(arguments);
    argc = static_cast<int>(arguments.size());
    argv = arguments.data();

    Job job;
    add_doctor(app, job);
    add_explain(app, job);
    add_selftest(app, job);
    add_info(app, job);
    add_deps(app, job);
    add_check(app, job, std::move(compiler_options));
    const auto program = take_program(argc, argv);
    add_run(app, job, program);
    add_trace(app, job, program);
    add_sanitize(app, job, program);
    add_unpack(app, job);
    add_self_descriptions(app, job);

    const auto words = with_text_joined({argv, argv + argc}, app);
    try {
        // CLI11 takes the arguments in reverse order, and without the program's name.
        app.parse(std::vector<std::string>(words.rbegin(), words.rend() - (argc > 0 ? 1 : 0)));
    } catch (const CLI::Success& request) {
        std::ostringstream answer;
        app.exit(request, answer);
        return printing(answer.str(), exit_ok);
    } catch (const CLI::ParseError& error) {
        throw UsageError(std::string(error.what()) + "; see anycl --help");
    }
    return job ? job : printing(app.help(), exit_usage_error);
}

int run_command_line(const std::vector<std::string>& arguments) try {
    std::vector<const char*> pointers;
    for (const auto& argument : arguments) pointers.push_back(argument.c_str());
    return finish_output(parse_command_line(static_cast<int>(pointers.size()), pointers.data())());
} catch (const UsageError& error) {
    print_error(error.what());
    return exit_usage_error;
} catch (const std::exception& error) {
    print_error(error.what());
    return exit_fault_found;
}

}  // namespace anycl::cli
