// Proves how a user's OpenCL C accesses its arrays, by parsing a small subset of the language.
// Anything outside the subset, such as a macro, an address or an unknown name, ends the proof.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "algorithms/custom/build_environment.hpp"

namespace anycl::engine {

/// This records how code may access one array, and how it must.
struct ArrayUse {
    bool may_read = false;
    bool may_write = false;
    /// Whether the code may access another element than `x[i]`.
    bool may_access_others = false;
    /// Whether each `i` assigns to the whole of `x[i]`.
    bool is_overwritten = false;
    /// These hold each `c` for which every `i` accesses `x[i + c]`, and each for which it accesses
    /// `x[c]`.
    std::set<std::int64_t> must_access_offsets;
    std::set<std::int64_t> must_access_positions;

    bool is_used() const { return may_read || may_write; }
};

struct AccessSummary {
    /// Without a proof, the code may do anything to any array but write to a const one.
    bool is_proven = true;
    /// There is one entry for each parameter.
    std::vector<ArrayUse> uses;
    /// Whether the code writes at most once, after all its reads, so that its arrays may be the
    /// same.
    bool writes_last = true;

    bool may_write() const;
    /// Merges in the accesses of other code of the same kernel.
    void add(const AccessSummary& other);
    void assume_worst_case(const KernelParameters& parameters);
};

/// Analyses statements. They also see the values in `given`, a list such as "i n", which shadow
/// parameters.
AccessSummary analyse_accesses(std::string_view statements, std::string_view given,
                               const KernelParameters& parameters,
                               const BuildEnvironment& environment);

/// Turns an expression into a statement, for analyse_accesses().
std::string as_statement(std::string_view expression);

/// Whether the code loops or calls a function, so that one element may take long.
bool may_be_costly(std::string_view code);

/// Whether the type is an OpenCL scalar or vector that a load and a store leave unchanged.
bool is_movable_type(std::string_view type);

/// Replaces each `x[i]` of these arrays by `x`, in proven code. All other tokens keep their line
/// and column.
std::string without_subscripts(std::string_view code, const std::set<std::string_view>& arrays);

}  // namespace anycl::engine
