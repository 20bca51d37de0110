// OpenCL's flags and enumerations, by name.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::api {

enum class Group {
#define ANYCL_GROUP(group, ...) group,
#define ANYCL_CONSTANT(...)
#include "api/constants.def"
};

struct GroupFacts {
    enum class Kind { flags, choice };

    std::string_view name;
    Kind kind = Kind::choice;
    /// The prefix that the names of the group's constants share.
    std::string_view prefix;
};

struct Constant {
    Group group{};
    std::string_view name;
    std::int64_t value = 0;
};

/// Returns the groups in the order of `Group`.
std::span<const GroupFacts> groups();
std::span<const Constant> constants();

inline const GroupFacts& facts_of(Group group) { return groups()[static_cast<std::size_t>(group)]; }

/// Returns the constant's name, or the value in hexadecimal if it has none.
std::string constant_name(Group group, std::int64_t value);
/// Returns one name for each bit that is set, lowest first.
std::vector<std::string> flag_names(Group group, std::uint64_t flags);

/// Returns a text such as "0x10de".
std::string hexadecimal(std::uint64_t value);

}  // namespace anycl::api
