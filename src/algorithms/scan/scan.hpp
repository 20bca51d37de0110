// Runs the scan that a kernel spec describes. Built-in and user-defined scans both use it.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// These are the OpenCL C snippets that a kernel spec needs for scan(). The operator must be
/// associative, but need not be commutative.
struct Scan {
    /// This is the OpenCL C type of a result.
    std::string total;
    std::string neutral;
    /// This expression combines the earlier result `a` with the later `b`. It must honour
    /// `across_seg_boundary`, which says that a row or a segment starts within `b`.
    std::string combine;
    /// These statements set `anycl_result` from the element `i`, and `*anycl_starts` if there are
    /// segments. They may run more than once.
    std::string input;
    /// These statements store the results. They see `i`, its result `item`, `prev_item` and
    /// `last_item`.
    std::string output;
    /// This is the type of `i`, whose value has a meaning only if there is one row.
    std::string index = "long";

    void add_to(KernelSpec& spec) const;
};

struct ScanOptions {
    /// All arrays are broadcast to this shape.
    const Shape& shape;
    /// The scan runs along one axis, or over all axes in C order.
    AxisSet axes;
    /// This is the size of Scan::total in bytes.
    std::int64_t accumulator_size;
    /// Whether the operator is exactly associative, as integer addition is. If it is not, the scan
    /// uses no method whose grouping of operands depends on timing.
    bool is_exactly_associative = false;
    /// Whether an element's output overwrites its own input. An output must never change another
    /// element's input.
    bool is_in_place = false;
    bool is_segmented = false;
    /// If the operator has no neutral element, Scan::neutral serves only as the `prev_item` of a
    /// first element.
    bool has_neutral = true;
    /// Whether the output uses `last_item`. That requires a single row.
    bool needs_last = false;
    /// Whether a single work-item scans all elements in order.
    bool is_sequential = false;
    /// This callback gets the bytes of the last result before any output is stored, and requires a
    /// single row. It may reassign an array that is bound as a pointer, if the offset stays the
    /// same.
    std::function<void(const Array&)> before_output = {};
    std::span<const Event> after = {};
    /// If this is set, it receives the built program and nothing is launched.
    std::shared_ptr<const CompiledProgram>* build_only = nullptr;
};

/// Returns the last command, or null if there are no elements.
std::shared_ptr<const Command> scan(const KernelSpec& spec, const Placement& placement,
                                    std::span<const KernelArg> args, const ScanOptions& options);

}  // namespace anycl::engine
