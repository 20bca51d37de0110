// Elementwise kernels and reductions with code of your own. They share the built-ins' generators.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <anycl/array/array.hpp>

namespace anycl {

struct KernelParameter {
    /// In OpenCL C. For an array, that of an element.
    std::string type;
    std::string name;
    bool is_array = false;
    /// A promise that the code only reads the array, for where that cannot be proven.
    bool is_const = false;
    /// Empty where the type is the preamble's own.
    std::optional<DType> dtype = {};
};

/// A list such as "float a, const float* x, float* y".
class KernelParameters : public std::vector<KernelParameter> {
public:
    KernelParameters() = default;
    KernelParameters(std::string_view declarations);
    KernelParameters(const char* declarations) : KernelParameters(std::string_view(declarations)) {}
};

struct KernelOptions {
    std::string name = "anycl_custom";
    /// Types, functions and directives.
    std::string preamble = {};
    /// For the compiler.
    std::string options = {};
};

/// Statements that each work-item runs once, before and after those for its elements. What
/// `before` declares lasts from one element to the next.
struct LoopCode {
    std::string before = {};
    std::string after = {};

    bool is_empty() const { return before.empty() && after.empty(); }
};

/// An array, a number, which is converted to its parameter's type, or a vector or struct.
/// It must not outlast what it was made from.
class CustomArgument {
public:
    CustomArgument(const Operand& operand) : operand_(operand) {}
    CustomArgument(const Argument& argument) : argument_(argument) {}
    template <typename Value>
    CustomArgument(const Value& value) {
        if constexpr (std::convertible_to<const Value&, Operand>) {
            operand_ = value;
        } else {
            argument_ = Argument(value);
        }
    }

    /// Null unless it is an array.
    const Array* array() const { return operand_.array(); }
    const Scalar& scalar() const { return operand_.scalar(); }
    /// Set if it is neither an array nor a number.
    const std::optional<Argument>& argument() const { return argument_; }

private:
    Operand operand_;
    std::optional<Argument> argument_;
};

/// How one call of a custom kernel runs.
struct CustomCall {
    /// This is the name that release 0.1 has for `placement`, which wins if both are set.
    std::optional<Placement> home = {};
    /// The values of `i`. By default each position in the first array.
    std::optional<Slice::Run> range = {};
    std::span<const Event> after = {};
    /// What the code sees as `stop`. By default one step past the range's last value.
    std::optional<std::int64_t> stop = {};
    /// Where the kernel runs. By default that is where the first array with a queue does.
    std::optional<Placement> placement = {};
};

namespace engine {
struct CompiledProgram;

/// How a call runs its code.
enum class Route {
    /// Arrays are loaded and stored in vectors, as the built-ins' are.
    elements,
    /// As written, in the engine's loops.
    pointers,
    /// As written, in PyOpenCL's loop and launch.
    grid,
    /// A scan that reads its inputs where they are, and that may also write there.
    direct,
    in_place,
    /// A scan that first stores all its inputs.
    staged,
};
}  // namespace engine

/// Runs statements such as "y[i] += a * x[i]" for each `i` below `n`, in any order. `continue` ends
/// them for one `i`. A contiguous array is seen in the order of its memory. Any other is seen in
/// Fortran's order if the arrays of its shape are, and otherwise in C's.
class ElementwiseKernel {
public:
    ElementwiseKernel(const KernelParameters& parameters, std::string_view statements,
                      const KernelOptions& options = {}, const LoopCode& loop = {});

    template <typename... Arguments>
    Event operator()(const Arguments&... arguments) const {
        return run(std::array<CustomArgument, sizeof...(Arguments)>{arguments...});
    }
    Event run(std::span<const CustomArgument> arguments, const CustomCall& call = {}) const;

    engine::Route route_for(std::span<const CustomArgument> arguments,
                            const CustomCall& call = {}) const;

private:
    class Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

struct CustomReduction {
    /// An expression of `i`, such as "x[i] * y[i]".
    std::string map;
    /// An expression of `a` and `b`, which must be associative and commutative.
    std::string combine;
    std::string neutral;
    DType dtype;
    /// Its name in OpenCL C, if it is no plain number.
    std::string type = {};
};

class ReductionKernel {
public:
    ReductionKernel(const KernelParameters& parameters, const CustomReduction& reduction,
                    const KernelOptions& options = {});

    /// The result has no dimensions.
    template <typename... Arguments>
    Array operator()(const Arguments&... arguments) const {
        return run(std::array<CustomArgument, sizeof...(Arguments)>{arguments...});
    }
    /// With `out`, which has one element, the result goes there.
    Array run(std::span<const CustomArgument> arguments, const CustomCall& call = {},
              const std::optional<Array>& out = {}) const;

    engine::Route route_for(std::span<const CustomArgument> arguments,
                            const CustomCall& call = {}) const;
    /// Builds the kernels that take pointers: the first pass, and the merge.
    std::shared_ptr<const engine::CompiledProgram> program(const Placement& placement) const;

private:
    class Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

}  // namespace anycl
