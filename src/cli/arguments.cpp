// The only file that sees CLI11. Each command is an options struct and an `execute` for it.
#include "cli/arguments.hpp"

#include <memory>

#include <CLI/CLI.hpp>

#include "cli/exit_status.hpp"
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

}  // namespace

int run_command_line(int argc, const char* const* argv) {
    CLI::App app("OpenCL that starts on any machine, or says exactly why not.", "anycl");
    app.set_version_flag("--version", "anycl " ANYCL_VERSION);
    app.require_subcommand(0, 1);

    int status = all_well;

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
