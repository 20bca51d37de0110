#include "discovery/names.hpp"
#include "doctor/report.hpp"
#include "text/encoding.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {

std::string_view name_of(Id id) {
    constexpr const char* names[] = {
#define ANYCL_FINDING(enumerator, name) name,
#include "doctor/findings.def"
    };
    return discovery::name_in(names, id);
}

std::string explain(std::string_view id) {
    const auto manual = text::with_unix_line_ends(
#include "findings.md.inc"
    );
    const auto heading = text::concat("\n## ", id, '\n');
    const auto start = manual.find(heading);
    if (start == std::string::npos) return {};
    const auto section = std::string_view(manual).substr(start + heading.size());
    return std::string(text::trim(section.substr(0, section.find("\n## "))));
}

}  // namespace anycl::doctor
