// Turns the callers of an OpenCL function into a place in the program's own source.
#pragma once

#include <map>
#include <set>

#include "layers/messages.hpp"

namespace anycl::layers::report {

/// Returns whether the file is the C++ library or the Python module.
bool is_anycl_library(const std::string& module);

class Symbolizer {
public:
    /// Looks all these places up at once, with addr2line where that is installed.
    explicit Symbolizer(const std::vector<const message::PlaceFound*>& places);

    /// Returns up to two texts such as "main.c:31", the inner first. Code without debug information
    /// gives "app+0x11a9". The frames of anycl and of the OpenCL headers are passed over.
    std::vector<std::string> lines_of(const message::PlaceFound& place) const;

private:
    void look_up(const std::string& program, const std::string& module,
                 const std::set<std::uint64_t>& offsets);

    /// For each module and offset, its line and those into which that was inlined.
    std::map<std::pair<std::string, std::uint64_t>, std::vector<std::string>> lines_;
};

}  // namespace anycl::layers::report
