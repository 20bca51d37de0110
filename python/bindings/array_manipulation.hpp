// What array_manipulation.cpp and array_arranging.cpp share.
#pragma once

#include <optional>
#include <string>

#include "arrays.hpp"

namespace anycl::python {

using ArrayList = const List<Array>&;
using MaybeAxis = std::optional<std::int64_t>;

IndexMode index_mode_from(const std::string& name);

}  // namespace anycl::python
