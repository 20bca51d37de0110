// Error codes, clinfo's listings and build logs need more than a pattern, so each has a reader.
// A reader chooses its symptom in the table by a key.
#pragma once

#include <string>
#include <vector>

#include "api/errors.hpp"
#include "explain/search.hpp"
#include "explain/table.hpp"

namespace anycl::explain {

/// A symptom, and the span of the text that shows it.
struct SymptomMatch {
    const Symptom* symptom = nullptr;
    Span span;
    /// Further lines that are specific to this text, such as a hint or the listed devices.
    std::vector<std::string> details;
    const api::ErrorCode* code = nullptr;
    /// Among symptoms of one rank, the one that matched more letters comes first.
    std::size_t weight = 0;
};

using SymptomMatches = std::vector<SymptomMatch>;

/// Finds OpenCL's error codes, by name or number, and returns each once.
SymptomMatches read_codes(const Search& search);

/// Reads the platforms and devices that clinfo, or AMD's program of that name, lists. JSON is not
/// read.
SymptomMatches read_clinfo(const Search& search);

/// Finds the first error of an OpenCL compiler, or else its first warning.
SymptomMatches read_build_log(const Search& search);

}  // namespace anycl::explain
