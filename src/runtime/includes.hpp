// Finds the headers that OpenCL C source includes. It has no preprocessor, so it also finds those
// in a false #if.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"

namespace anycl::runtime {

inline constexpr std::size_t largest_source = std::size_t{16} << 20;
inline constexpr std::size_t most_headers = 4096;

/// Converts text as editors save it to UTF-8 with LF line ends.
std::string as_source(std::string_view bytes);
os::Outcome<std::string> read_source(const std::string& path);

struct Include {
    std::string name;
    bool angled = false;
    /// Where the name stands in the source, with its quotes or brackets.
    std::size_t offset = 0;
    std::size_t length = 0;
};

struct Includes {
    std::vector<Include> named;
    /// This is false if the source may read other files too, as through a macro.
    bool complete = true;
};

/// `source` must have LF line ends.
Includes find_includes(std::string_view source);

/// Returns the files that `name` resolves to from each of the folders, in their order.
std::vector<std::string> find_header(const std::string& name,
                                     const std::vector<std::string>& folders);

}  // namespace anycl::runtime
