#include "doctor/facts.hpp"

#include "discovery/names.hpp"
#include "text/strings.hpp"

namespace anycl::doctor {

std::string System::variable(const std::string& name) const {
    const auto found = variables.find(name);
    return found == variables.end() ? std::string() : found->second;
}

Strings System::entries_of(const std::string& name) const {
    auto value = variable(name);
    if (is_windows) std::erase(value, '"');
    return text::split(value, list_separator());
}

bool System::is_named_by_variable(const discovery::Candidate& driver) const {
    using discovery::Origin;
    return (driver.origin == Origin::variable || driver.origin == Origin::system) &&
           !paths().is_absolute(driver.source);
}

std::string_view name_of(LinkProblem::Kind kind) {
    return discovery::name_in({"missing-library", "foreign-library", "damaged-library",
                               "missing-version", "missing-symbol"},
                              kind);
}

std::string_view name_of(Experiment::Kind kind) {
    return discovery::name_in({"opt-in", "unhide", "fresh-folder", "usual-path"}, kind);
}

}  // namespace anycl::doctor
