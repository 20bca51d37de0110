#include "api/queries.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace anycl::api {
namespace {

constexpr Meaning plain;
constexpr Meaning in(Unit unit) { return {unit, std::nullopt}; }
constexpr Meaning of(Group group) { return {Unit::none, group}; }

constexpr Query all_queries[] = {
#define ANYCL_QUERY(subject, name, id, type, needs, meaning) \
    {Subject::subject, #name, id, Type::type, needs, meaning},
#define ANYCL_OTHER_NAME ANYCL_QUERY
#include <anycl/detail/queries.def>
};
static_assert(std::ranges::is_sorted(all_queries, {}, &Query::subject));

}  // namespace

bool Query::is_offered_by(Version version, std::string_view extensions) const {
    return std::ranges::any_of(text::split(needs, " "), [&](const std::string& need) {
        const auto since = Version::parse(need);
        return since ? *since <= version : text::has_word(extensions, need);
    });
}

std::string Query::describe_needs() const {
    return text::concat(Version::parse(needs) ? "OpenCL " : "",
                        text::replace_all(needs, " ", " or "));
}

std::span<const Query> queries(Subject subject) {
    return {std::ranges::lower_bound(all_queries, subject, {}, &Query::subject),
            std::ranges::upper_bound(all_queries, subject, {}, &Query::subject)};
}

const Query* find_query(Subject subject, cl_uint id) {
    for (const Query& query : queries(subject)) {
        if (query.id == id) return &query;
    }
    return nullptr;
}

}  // namespace anycl::api
