#pragma once

#include <span>
#include <string_view>

#include <anycl/array/array.hpp>

namespace anycl::engine {

/// Returns how many of the array's axes an index consumes.
std::size_t axes_taken(const Index& index);
/// Returns how many axes the ellipsis stands for. It throws for too many indices or ellipses.
std::size_t axes_left(const Array& array, std::span<const Index> indices);

[[noreturn]] void refuse_position(std::string_view position, std::size_t axis, std::int64_t size);

}  // namespace anycl::engine
