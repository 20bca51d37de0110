// The only file that sees CLI11. Each command is an options struct and an `execute` for it.
#include "cli/arguments.hpp"

#include <memory>
#include <utility>

#include <CLI/CLI.hpp>

#include "cli/exit_status.hpp"
#include "cli/run.hpp"
#include "cli/terminal.hpp"

namespace anycl::cli {
namespace {

/// Makes `command` run with options that live as long as it does.
template <typename Options>
Options& bind(CLI::App* command, int& status) {
    auto options = std::make_shared<Options>();
    command->callback([options, &status] { status = execute(*options); });
    return *options;
}

/// Takes the program and its arguments off the end of `anycl run ...`, as they are not ours to
/// parse.
std::vector<std::string> take_program(int& argc, const char* const* argv) {
    if (argc < 2 || std::string_view(argv[1]) != "run") return {};
    int end = 2;
    while (end < argc && argv[end][0] == '-' && std::string_view(argv[end]) != "--") {
        const std::string_view option = argv[end];
        end += option == "--device" || option == "-d" ? 2 : 1;
    }
    if (end >= argc) return {};
    const int start = end + static_cast<int>(std::string_view(argv[end]) == "--");
    return {argv + start, argv + std::exchange(argc, end)};
}

void add_run(CLI::App& app, int& status, std::vector<std::string> program) {
    auto* command = app.add_subcommand("run", "Run a program on anycl's loader");
    command->footer("Example: anycl run --device gpu -- clinfo -l");
    auto& options = bind<RunOptions>(command, status);
    command
        ->add_option("-d,--device", options.devices,
                     "The devices that it sees, in order: a type, an index or part of a name")
        ->type_name("SPEC");
    command->add_option("program", "The program and its arguments")->type_name("PROGRAM ARGS...");
    options.program = std::move(program);
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    CLI::App app("OpenCL that starts on any machine, or says exactly why not.", "anycl");
    app.set_version_flag("--version", "anycl " ANYCL_VERSION);
    app.require_subcommand(0, 1);

    int status = all_well;
    add_run(app, status, take_program(argc, argv));

    try {
        app.parse(argc, argv);
        if (!app.get_subcommands().empty()) return finish_output(status);
        print(app.help());
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        print_error(std::string(error.what()) + "; see anycl --help");
    } catch (const WrongCall& error) {
        print_error(error.what());
    } catch (const std::exception& error) {
        print_error(error.what());
        return fault_found;
    }
    return wrong_call;
}

}  // namespace anycl::cli
