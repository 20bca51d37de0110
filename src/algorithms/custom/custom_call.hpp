// Checks the arguments of one call of a user's kernel, and copies those that are non-contiguous.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include <anycl/array/custom.hpp>

#include "algorithms/custom/user_code.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// A signature is what a call needs to know about a user's kernel.
struct Signature {
    /// Returns a pointer parameter for each array, and a value parameter for each other argument.
    std::vector<Parameter> pointer_parameters() const;

    std::string name;
    KernelParameters parameters;
    AccessSummary accesses;
};

/// One call's checked arguments, bound to the kernel's parameters and ready to launch.
class BoundCall {
public:
    BoundCall(const Signature& signature, std::span<const CustomArgument> arguments,
              const CustomCall& call);

    /// Whether `i` has another start than 0, or another step than 1.
    bool is_strided() const { return range.start != 0 || range.step != 1; }
    /// Whether the code's accesses through these two parameters may reach the same memory.
    bool may_alias(std::size_t first, std::size_t second) const;
    /// Whether `x[i]` is the same element for both parameters.
    bool is_same_array(std::size_t first, std::size_t second) const;

    /// Appends a scalar to the arguments.
    void append(const Scalar& number);
    /// Replaces an array argument by a 1-d view of its first `range.count` elements, which a
    /// strided indexer can traverse.
    void flatten(std::size_t parameter);

    /// Copies what the kernel wrote to contiguous copies back into the views.
    void write_back() const;
    /// Calls write_back(), and returns an event that follows it and the kernel's `command`.
    Event finish(const Command& command) const;

    Placement placement;
    Slice::Range range = {0, 1, 0};
    SmallList<KernelArg, max_kernel_args> args;

private:
    /// The kernel may write this view, through a contiguous copy.
    struct Copy {
        const Array* view;
        const Array* dense;
        /// This holds the earlier contents. It is null if the kernel always assigns every element.
        const Array* original;
    };

    void bind(const KernelParameter& parameter, const CustomArgument& argument);
    std::int64_t last_index() const { return range.start + (range.count - 1) * range.step; }
    bool stays_inside(std::size_t parameter) const;
    void check_size(std::size_t parameter) const;
    Order order_for(std::size_t view) const;
    bool is_shifted_source(std::size_t parameter) const;
    void pass_as_copy(std::size_t parameter, Order order);
    void copy_views(std::span<const Event> after);
    const Array& keep(Array array);

    const Signature& signature_;
    SmallList<Scalar, max_kernel_args> numbers_;
    /// `args` points into this deque. It is made only on demand, because even an empty deque
    /// allocates.
    std::optional<std::deque<Array>> arrays_;
    std::vector<Copy> copies_;
};

}  // namespace anycl::engine
