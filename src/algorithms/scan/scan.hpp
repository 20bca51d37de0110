// Scans by a kernel spec, for built-in and user-defined scans alike.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// What a kernel spec needs for scan(). Combining must be associative, but need not be commutative.
struct Scan {
    /// The type of a result, in a kernel.
    std::string total;
    std::string neutral;
    /// An expression of the earlier result `a` and the later `b`. It must honour
    /// `across_seg_boundary`, which says that a row or a segment starts within `b`.
    std::string combine;
    /// Statements that set `anycl_result` from the element `i`, and `*anycl_starts` if there are
    /// segments. They may run more than once.
    std::string input;
    /// Statements that see `i`, its result `item`, `prev_item` and `last_item`.
    std::string output;
    /// The type of `i`. It has a meaning only where there is one row.
    std::string index = "long";

    void add_to(KernelSpec& spec) const;
};

struct ScanOptions {
    /// The arrays broadcast to it.
    const Shape& shape;
    /// One axis, or all of them in C's order.
    AxisSet axes;
    /// The size of Scan::total.
    std::int64_t total_size;
    /// Whether the results are the same however the operands are grouped, as with integers.
    /// If not, no grouping depends on timing.
    bool is_exact = false;
    /// Whether an element's output overwrites its input. It must never change another's.
    bool is_in_place = false;
    bool is_segmented = false;
    /// Without one, Scan::neutral is only the `prev_item` of a first element.
    bool has_neutral = true;
    /// Whether the output uses `last_item`, which takes a single row.
    bool needs_last = false;
    /// One work-item does it all, in order.
    bool is_sequential = false;
    /// For a single row: gets the bytes of the last result before any output is made. It may
    /// assign to an array that is bound as a pointer, if the offset stays the same.
    std::function<void(const Array&)> before_output = {};
    std::span<const Event> after = {};
    /// If set, it gets the program, and nothing runs.
    std::shared_ptr<const CompiledProgram>* only_build = nullptr;
};

/// Null if there are no elements.
std::shared_ptr<const Command> scan(const KernelSpec& spec, const Placement& placement,
                                    std::span<const KernelArg> args, const ScanOptions& scanning);

}  // namespace anycl::engine
