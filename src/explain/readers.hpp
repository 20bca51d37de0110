// Error codes, clinfo's listings and build logs need more than a pattern, so each has a reader.
// A reader chooses its symptom in the table by a key.
#pragma once

#include <string>
#include <vector>

#include "api/errors.hpp"
#include "explain/search.hpp"
#include "explain/table.hpp"

namespace anycl::explain {

/// A symptom, and where the text shows it.
struct SymptomMatch {
    const Symptom* symptom = nullptr;
    Span span;
    /// What this text says beyond the symptom, a line each.
    std::vector<std::string> details;
    const api::ErrorCode* code = nullptr;
    /// Among symptoms of one rank, the one that matched more letters comes first.
    std::size_t weight = 0;
};

using SymptomMatches = std::vector<SymptomMatch>;

/// OpenCL's error codes, by name or number, each once.
SymptomMatches read_codes(const Search& search);

/// The platforms and devices that clinfo lists, or AMD's program of that name. JSON is not read.
SymptomMatches read_clinfo(const Search& search);

/// The first error of an OpenCL compiler, or else its first warning.
SymptomMatches read_build_log(const Search& search);

}  // namespace anycl::explain
