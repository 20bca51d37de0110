// Splits OpenCL C into preprocessing tokens.
#pragma once

#include <string_view>
#include <vector>

namespace anycl::engine {

/// The tokens are views into the code, and leave out white space and comments.
using Tokens = std::vector<std::string_view>;

/// This neither joins continued lines nor replaces trigraphs. An unterminated comment is one token.
Tokens tokens_of(std::string_view code);

bool is_identifier(std::string_view token);
bool is_numeric_literal(std::string_view token);

}  // namespace anycl::engine
