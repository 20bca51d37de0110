#include "doctor/fix_builder.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::doctor {

std::string FixBuilder::free_name(const std::string& stem, std::string_view suffix) const {
    const auto is_taken = [this](const std::string& path) {
        return std::ranges::count(system_.vendor_files, path) > 0 ||
               std::ranges::any_of(facts_.drivers, [&path](const Driver& driver) {
                   return driver.candidate.source == path;
               });
    };
    auto name = text::concat(stem, suffix);
    for (int number = 2; is_taken(name); ++number) name = text::concat(stem, '-', number, suffix);
    return name;
}

std::string FixBuilder::rewrite(const Candidate& driver) const {
    if (!system_.is_named_by_variable(driver)) return rewrite_entry(driver);
    const auto value = system_.variable(driver.source);
    return set({{driver.source, text::replace_all(value, driver.name, driver.library)}});
}

std::string FixBuilder::disable(const Candidate& driver) const {
    if (!system_.is_named_by_variable(driver)) return disable_entry(driver);
    auto entries = system_.entries_of(driver.source);
    // Of two equal entries, the later is the one that was dropped.
    const auto last = std::ranges::find(entries.rbegin(), entries.rend(), driver.name);
    if (last != entries.rend()) entries.erase(std::next(last).base());
    return entries.empty() ? unset(driver.source)
                           : set({{driver.source, text::join(entries, system_.list_separator())}});
}

}  // namespace anycl::doctor
