// OpenCL C, cut into the preprocessor's tokens.
#pragma once

#include <string_view>
#include <vector>

namespace anycl::engine {

/// Views into the code, without spaces and comments.
using Tokens = std::vector<std::string_view>;

/// It neither joins continued lines nor replaces trigraphs. A comment that never ends is a token.
Tokens tokens_of(std::string_view code);

bool is_identifier(std::string_view token);
bool is_number(std::string_view token);

}  // namespace anycl::engine
