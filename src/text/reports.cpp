#include "text/reports.hpp"

#include <array>

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::text {

std::string uncoloured(Style, std::string_view text) { return printable(text); }

std::string_view name_of(Severity severity) {
    constexpr std::array names{"error", "warning", "note"};
    const auto level = static_cast<std::size_t>(severity);
    return level < names.size() ? names[level] : "";
}

std::string finding_block(Severity severity, std::string_view id, std::string_view summary,
                          const std::vector<std::string>& evidence, std::string_view fix,
                          Painter paint) {
    constexpr std::array marks{"✗", "!", "·"};
    constexpr std::array styles{Style::bad, Style::warning, Style::dim};
    const auto level = static_cast<std::size_t>(severity);
    auto block = concat(paint(styles.at(level), concat(marks.at(level), ' ', id, ':')), ' ',
                        paint(Style::plain, summary), '\n');
    for (const auto& line : evidence) block += concat("    ", paint(Style::plain, line), '\n');
    if (!fix.empty())
        block += concat("    ", paint(Style::bold, "fix:"), ' ', paint(Style::plain, fix), '\n');
    return block;
}

}  // namespace anycl::text
