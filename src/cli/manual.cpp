#include "cli/manual.hpp"

#include <fmt/format.h>

#include "cli/exit_status.hpp"
#include "cli/terminal.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

constexpr std::string_view closing_sections = R"(.SH EXIT STATUS
0 if all is well, 1 if what was examined does not work, and 2 for a usage error.
.B anycl explain
gives 0 if it knows the text, and 1 if not.
.B anycl run
has the status of its program, 127 if that is not found, and 126 if it cannot be run.
.SH ENVIRONMENT
.TP
.B ANYCL_DEVICES
Selects and orders devices, with the syntax of
.BR \-\-device .
.TP
.B ANYCL_LOG
If 1, each decision about a driver is printed with its reason.
.TP
.B NO_COLOR
Turns colour off.
.PP
.I loader.md
has all the variables.
.SH SEE ALSO
.BR clinfo (1),
.BR ld.so (8)
.PP
The whole manual is in
.IR share/doc/anycl ,
under the prefix of the installation.
)";

/// Escapes text so that roff takes it literally, even at the start of a line.
std::string roff(std::string_view words) {
    auto escaped = text::replace_all(words, "\\", "\\e");
    escaped = text::replace_all(escaped, "-", "\\-");
    escaped = text::replace_all(escaped, "'", "\\(aq");
    return "\\&" + text::replace_all(escaped, "\n", "\n\\&");
}

std::string bold(std::string_view words) { return "\\fB" + roff(words) + "\\fR"; }
std::string italic(std::string_view words) { return "\\fI" + roff(words) + "\\fR"; }

std::string synopsis(const CommandSpec& command) {
    auto line = bold("anycl " + command.name) + " [" + italic("options") + ']';
    for (const auto& argument : command.positionals) line += ' ' + italic(argument.value);
    return line + "\n.br\n";
}

std::string argument_entries(const std::vector<ArgumentSpec>& arguments) {
    std::string entries;
    for (const auto& argument : arguments) {
        std::vector<std::string> names;
        names.reserve(argument.names.size());
        for (const auto& name : argument.names) names.push_back(bold(name));
        auto tag = text::join(names, ", ");
        if (!argument.value.empty()) tag += (tag.empty() ? "" : " ") + italic(argument.value);
        entries += fmt::format(".TP\n{}\n{}.{}\n", tag, roff(argument.description),
                               argument.repeats ? " It may be given several times." : "");
    }
    return entries;
}

std::string command_section(CommandSpec command) {
    // --help is listed only once, under OPTIONS.
    std::erase_if(command.options,
                  [](const auto& option) { return option.names.back() == "--help"; });
    return fmt::format(".SS anycl {}\n{}.\n{}{}{}", roff(command.name), roff(command.description),
                       argument_entries(command.positionals), argument_entries(command.options),
                       command.footer.empty() ? "" : ".PP\n" + roff(command.footer) + '\n');
}

}  // namespace

int execute(const ManualOptions& options) {
    const auto& [top, commands] = options.spec;
    // People copy options from the page, so hyphenation and justification are turned off.
    print(".TH ANYCL 1 \"\" \"anycl " ANYCL_VERSION "\" \"User Commands\"\n.nh\n.ad l\n");
    print(fmt::format(".SH NAME\nanycl \\- {}\n.SH SYNOPSIS\n", roff(top.description)));
    for (const auto& command : commands) print(synopsis(command));
    print(".SH COMMANDS\n");
    for (const auto& command : commands) print(command_section(command));
    print(".SH OPTIONS\n" + argument_entries(top.options));
    print(closing_sections);
    return exit_ok;
}

}  // namespace anycl::cli
