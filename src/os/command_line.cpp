#include "os/command_line.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::os {
namespace {

constexpr std::string_view argument_gaps = " \t";

/// Backslashes are literal, except before a quotation mark.
std::string as_argument(std::string_view argument) {
    // Beyond the runtime's own, these are the characters that a batch file would act on.
    if (!argument.empty() && argument.find_first_of(" \t\n\v\"&|<>^(),;") == std::string_view::npos)
        return std::string(argument);
    std::string result = "\"";
    std::size_t backslashes = 0;
    for (const char letter : argument) {
        if (letter == '"') result.append(backslashes + 1, '\\');
        backslashes = letter == '\\' ? backslashes + 1 : 0;
        result += letter;
    }
    return result.append(backslashes, '\\') + '"';
}

/// Removes and returns the first argument. The program's path has quotes, but no escapes.
std::string take_argument(std::string_view& line, bool has_escapes) {
    std::string argument;
    bool quoted = false;
    while (!line.empty() && (quoted || argument_gaps.find(line[0]) == std::string_view::npos)) {
        const auto backslashes = std::min(line.find_first_not_of('\\'), line.size());
        std::size_t used = 1;
        if (has_escapes && backslashes > 0 && line.substr(backslashes).starts_with('"')) {
            argument.append(backslashes / 2, '\\').append(backslashes % 2, '"');
            used = backslashes + backslashes % 2;
        } else if (has_escapes && quoted && line.starts_with("\"\"")) {
            argument += '"';
            used = 2;
        } else if (line[0] == '"') {
            quoted = !quoted;
        } else {
            used = std::max<std::size_t>(backslashes, 1);
            argument += line.substr(0, used);
        }
        line.remove_prefix(used);
    }
    return argument;
}

}  // namespace

std::string to_command_line(const std::vector<std::string>& arguments) {
    auto line = text::concat('"', arguments.front(), '"');
    for (std::size_t i = 1; i < arguments.size(); ++i) line += ' ' + as_argument(arguments[i]);
    return line;
}

std::vector<std::string> from_command_line(std::string_view line) {
    std::vector<std::string> arguments{take_argument(line, false)};
    for (;;) {
        line.remove_prefix(std::min(line.find_first_not_of(argument_gaps), line.size()));
        if (line.empty()) return arguments;
        arguments.push_back(take_argument(line, true));
    }
}

}  // namespace anycl::os
