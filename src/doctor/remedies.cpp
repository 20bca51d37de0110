#include "doctor/remedies.hpp"

#include <algorithm>

#include "text/quoting.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {

std::string Remedies::with_advice(const std::string& command, std::string_view advice) const {
    const auto mark = comment_mark();
    const bool has_advice = text::contains(command, mark);
    return text::concat(command, has_advice ? ", and " : mark, text::printable(advice));
}

std::string Remedies::rewrite(const Candidate& driver) const {
    if (!system_.is_named_by_variable(driver)) return rewrite_entry(driver);
    return set(driver.source,
               text::replace_all(system_.variable(driver.source), driver.name, driver.library));
}

std::string Remedies::disable(const Candidate& driver) const {
    if (!system_.is_named_by_variable(driver)) return disable_entry(driver);
    auto entries = system_.entries_of(driver.source);
    // Of two equal entries, the later is the one that was dropped.
    const auto last = std::ranges::find(entries.rbegin(), entries.rend(), driver.name);
    if (last != entries.rend()) entries.erase(std::next(last).base());
    return entries.empty() ? unset(driver.source)
                           : set(driver.source, text::join(entries, system_.list_separator()));
}

}  // namespace anycl::doctor
