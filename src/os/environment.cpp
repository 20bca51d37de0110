#include "os/environment.hpp"

#include <algorithm>

#include "os/paths.hpp"
#include "text/strings.hpp"

namespace anycl::os {

bool Environment::NameOrder::operator()(std::string_view left, std::string_view right) const {
    if (is_posix()) return left < right;
    const auto upper = [](unsigned char letter) {
        return letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
    };
    return std::ranges::lexicographical_compare(left, right, {}, upper, upper);
}

Environment::Environment(const std::vector<std::string>& entries) {
    for (const auto& entry : entries) {
        // Windows keeps each drive's working directory under a name such as "=C:".
        const auto equals = entry.find('=', 1);
        if (equals == std::string::npos) continue;
        variables_.emplace(entry.substr(0, equals), entry.substr(equals + 1));
    }
}

std::string Environment::get(std::string_view name) const {
    const auto found = variables_.find(name);
    return found == variables_.end() ? std::string() : found->second;
}

std::vector<std::string> Environment::entries() const {
    std::vector<std::string> result;
    result.reserve(variables_.size());
    for (const auto& [name, value] : variables_) result.push_back(text::concat(name, '=', value));
    return result;
}

Environment& Environment::set(const std::string& name, std::string value) {
    variables_[name] = std::move(value);
    return *this;
}

Environment& Environment::unset(const std::string& name) {
    variables_.erase(name);
    return *this;
}

Environment& Environment::prepend(const std::string& name, const std::string& entry) {
    // An empty entry would stand for the working directory.
    const auto rest = get(name);
    return set(name, rest.empty() ? entry : text::concat(entry, list_separator, rest));
}

}  // namespace anycl::os
