// Decodes the result of an info query, for which a driver may give any number of bytes.
#pragma once

#include <optional>
#include <string_view>

#include <anycl/info.hpp>

namespace anycl::runtime {

/// Returns nothing if the bytes cannot be of this type.
std::optional<detail::Value> decode_query_result(detail::Type type, std::string_view bytes);

}  // namespace anycl::runtime
