// The bytes that a driver gives for an info query, which may be of any length.
#pragma once

#include <optional>
#include <string_view>

#include <anycl/info.hpp>

namespace anycl::runtime {

/// Nothing if the bytes cannot be of this type.
std::optional<detail::Value> decode_answer(detail::Type type, std::string_view bytes);

}  // namespace anycl::runtime
