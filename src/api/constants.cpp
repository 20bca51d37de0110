#include "api/constants.hpp"

#include <array>
#include <charconv>

namespace anycl::api {
namespace {

constexpr GroupFacts group_table[] = {
#define ANYCL_GROUP(group, kind, prefix) {#group, GroupFacts::Kind::kind, prefix},
#define ANYCL_CONSTANT(...)
#include "api/constants.def"
};

constexpr Constant constant_table[] = {
#define ANYCL_GROUP(...)
#define ANYCL_CONSTANT(group, name, value) {Group::group, #name, value},
#include "api/constants.def"
};

}  // namespace

std::span<const GroupFacts> groups() { return group_table; }
std::span<const Constant> constants() { return constant_table; }

std::string constant_name(Group group, std::int64_t value) {
    for (const Constant& constant : constant_table) {
        if (constant.group == group && constant.value == value) return std::string(constant.name);
    }
    return hexadecimal(value);
}

std::vector<std::string> flag_names(Group group, std::uint64_t flags) {
    std::vector<std::string> names;
    for (std::uint64_t bit = 1; bit != 0; bit <<= 1) {
        if (flags & bit) names.push_back(constant_name(group, static_cast<std::int64_t>(bit)));
    }
    return names;
}

std::string hexadecimal(std::uint64_t value) {
    std::array<char, 16> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr;
    return std::string("0x").append(digits.data(), end);
}

}  // namespace anycl::api
