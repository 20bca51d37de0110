#pragma once

#include <span>
#include <string_view>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// How many of the array's axes an index uses up.
std::size_t axes_taken(const Index& index);
/// How many axes the ellipsis stands for. It refuses indices that do not suit the array.
std::size_t axes_left(const Array& array, std::span<const Index> indices);

[[noreturn]] void refuse_position(std::string_view position, std::size_t axis, std::int64_t size);

}  // namespace anycl::engine
