// Proves what a user's OpenCL C does with its arrays, by parsing a small part of the language.
// Whatever is not in that part, such as a macro, an address or an unknown name, ends the proof.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "algorithms/custom/build_environment.hpp"

namespace anycl::engine {

/// What code may do with one array, and what it is sure to do.
struct ArrayUse {
    bool may_read = false;
    bool may_write = false;
    /// Whether it may touch another element than `x[i]`.
    bool may_access_others = false;
    /// Whether each `i` assigns to the whole of `x[i]`.
    bool is_overwritten = false;
    /// Each `c` for which every `i` touches `x[i + c]`, and each for which it touches `x[c]`.
    std::set<std::int64_t> must_access_offsets;
    std::set<std::int64_t> must_access_positions;

    bool is_used() const { return may_read || may_write; }
};

struct AccessSummary {
    /// Without a proof, the code may do anything to any array but write to a const one.
    bool is_proven = true;
    /// For each parameter.
    std::vector<ArrayUse> uses;
    /// Whether it writes at most once, after all its reads, so that arrays may be the same.
    bool writes_last = true;

    bool may_write() const;
    /// Adds what other code of the same kernel does.
    void add(const AccessSummary& other);
    void assume_worst_case(const KernelParameters& parameters);
};

/// Reads statements. They also see the values in `given`, a list such as "i n", which hide
/// parameters.
AccessSummary analyse_accesses(std::string_view statements, std::string_view given,
                               const KernelParameters& parameters,
                               const BuildEnvironment& environment);

/// An expression as a statement, for analyse_accesses().
std::string as_statement(std::string_view expression);

/// Whether it loops or calls, so that one element may take long.
bool may_be_costly(std::string_view code);

/// Whether it is one of OpenCL's numbers or vectors that a load and a store leave as it is.
bool is_movable_type(std::string_view type);

/// With `x` for each `x[i]` of these arrays, in proven code. All else keeps its line and column.
std::string without_subscripts(std::string_view code, const std::set<std::string_view>& arrays);

}  // namespace anycl::engine
