// Keeps a user's macros and types from changing the engine's part of a program.
#pragma once

#include <string>
#include <string_view>

namespace anycl::engine {

/// Marks code that with_private_names() must leave unchanged. The result consists of whole lines.
std::string verbatim(std::string_view code);

/// Gives the engine's variables and members a prefix, so that `-D size=3` cannot reach them.
/// A source without verbatim() code stays as it is.
std::string with_private_names(std::string_view source);

}  // namespace anycl::engine
