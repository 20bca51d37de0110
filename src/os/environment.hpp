#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::os {

/// A set of environment variables as a value. Changing it never changes a process.
class Environment {
public:
    /// The order of names. On Windows it ignores letter case, as CreateProcess requires.
    struct NameOrder {
        using is_transparent = void;
        bool operator()(std::string_view left, std::string_view right) const;
    };
    using Variables = std::map<std::string, std::string, NameOrder>;

    Environment() = default;
    /// Parses NAME=VALUE entries. As with getenv, the first entry of a name wins.
    explicit Environment(const std::vector<std::string>& entries);

    bool has(std::string_view name) const { return variables_.contains(name); }
    /// Returns the value, or an empty string if the variable is not set.
    std::string get(std::string_view name) const;
    const Variables& variables() const { return variables_; }
    std::vector<std::string> entries() const;

    Environment& set(const std::string& name, std::string value);
    Environment& unset(const std::string& name);
    /// Puts `entry` first in a list such as PATH.
    Environment& prepend(const std::string& name, const std::string& entry);

private:
    Variables variables_;
};

}  // namespace anycl::os
