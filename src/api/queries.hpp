// The info queries as a table to walk at run time. <anycl/info.hpp> makes types of the same rows.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <anycl/info.hpp>

#include "api/constants.hpp"
#include "api/version.hpp"

namespace anycl::api {

using detail::Subject;
using detail::Type;

enum class Unit {
    none,
    bytes,
    kibibytes,
    bits,
    megahertz,
    nanoseconds,
    pixels,
    celsius,
    /// A cl_version.
    version,
    /// An id or a mask, which people know in hexadecimal.
    identifier,
};

/// What the numbers in a query's result stand for.
struct Meaning {
    Unit unit = Unit::none;
    std::optional<Group> group;
};

struct Query {
    Subject subject{};
    std::string_view name;
    cl_uint id = 0;
    Type type{};
    /// The OpenCL version and the extensions that offer the query, separated by spaces. Any one of
    /// them is enough.
    std::string_view needs;
    Meaning meaning;

    /// Returns whether a platform or device with this version and these extensions has the query.
    bool is_offered_by(Version version, std::string_view extensions) const;
    /// Returns a text such as "OpenCL 2.1 or cl_khr_il_program".
    std::string describe_needs() const;
};

/// Returns the queries of one subject, in the order in which to show them.
std::span<const Query> queries(Subject subject);

/// Returns the query, or null if the table lacks it.
const Query* find_query(Subject subject, cl_uint id);

}  // namespace anycl::api
