// A Windows program gets one line, which its C runtime cuts into arguments. The rules are those of
// Microsoft's "Parsing C command-line arguments".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace anycl::os {

/// The first argument is the program's path, which cannot hold a quotation mark.
std::string to_command_line(const std::vector<std::string>& arguments);

std::vector<std::string> from_command_line(std::string_view line);

}  // namespace anycl::os
