#include "cli/terminal.hpp"

#include <array>
#include <cstdio>

#include <nlohmann/json.hpp>

#include "cli/exit_status.hpp"
#include "os/self.hpp"
#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::cli {
namespace {

bool takes_escapes(os::Stream stream) {
    return os::is_terminal(stream) && os::current_environment().get("TERM") != "dumb";
}

template <os::Stream Destination>
std::string styled_for(Style style, std::string_view text) {
    static const bool in_colour =
        takes_escapes(Destination) && os::current_environment().get("NO_COLOR").empty();
    constexpr std::array codes{"0", "1", "2", "32", "33", "1;31"};
    if (!in_colour || style == Style::plain) return text::printable(text);
    return text::concat("\x1b[", codes.at(static_cast<std::size_t>(style)), 'm',
                        text::printable(text), "\x1b[0m");
}

}  // namespace

std::string styled(Style style, std::string_view text) {
    return styled_for<os::Stream::output>(style, text);
}

std::string styled_for_errors(Style style, std::string_view text) {
    return styled_for<os::Stream::error>(style, text);
}

void print(std::string_view text) { os::write_output(text); }

void print_json(const Json& report) { print(json_text(report)); }

std::string json_text(const Json& report) {
    return report.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

void print_error(std::string_view message) {
    std::fflush(stdout);
    show_progress("");
    os::write_error(text::concat("anycl: ", text::printable_lines(message), '\n'));
}

void show_progress(std::string_view message) {
    static const bool shown = takes_escapes(os::Stream::error);
    // Line wrapping is turned off for the message, as a wrapped line could not be overwritten.
    if (shown)
        os::write_error(text::concat("\r\x1b[K\x1b[?7l", text::printable(message), "\x1b[?7h"));
}

int finish_output(int status) {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    print_error("the output could not be written");
    return exit_usage_error;
}

}  // namespace anycl::cli
