// One call of a user's kernel: its arguments, checked, and made dense where they are views.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include <anycl/array/custom.hpp>

#include "algorithms/custom/user_code.hpp"
#include "array/codegen/elementwise.hpp"

namespace anycl::engine {

/// What the calls of a user's kernel need to know of it.
struct Signature {
    /// A pointer for each array, and a value for each other parameter.
    std::vector<Parameter> pointer_parameters() const;

    std::string name;
    KernelParameters parameters;
    AccessSummary accesses;
};

class BoundCall {
public:
    BoundCall(const Signature& signature, std::span<const CustomArgument> arguments,
              const CustomCall& call);

    /// Whether `i` counts otherwise than 0, 1, 2.
    bool is_strided() const { return range.start != 0 || range.step != 1; }
    /// Whether one of the code's accesses to these parameters could reach one to the other.
    bool may_alias(std::size_t first, std::size_t second) const;
    /// Whether `x[i]` is the same element for both.
    bool is_same_array(std::size_t first, std::size_t second) const;

    /// Binds a number after the parameters so far.
    void append(const Scalar& number);
    /// Binds a parameter's first `range.count` elements as a vector, which a kernel spec can walk.
    void flatten(std::size_t parameter);

    /// Stores what the kernel wrote to copies of views.
    void write_back() const;
    /// Calls write_back(), and gives an event that follows it and the kernel's `command`.
    Event finish(const Command& command) const;

    Placement placement;
    Slice::Run range = {0, 1, 0};
    SmallList<KernelArg, max_kernel_args> args;

private:
    /// A view that the kernel may write, through a dense copy.
    struct Copy {
        const Array* view;
        const Array* dense;
        /// Null if the kernel is sure to assign every element.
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
    /// Bindings point into it. It is made only if it is needed, as an empty deque allocates too.
    std::optional<std::deque<Array>> arrays_;
    std::vector<Copy> copies_;
};

}  // namespace anycl::engine
