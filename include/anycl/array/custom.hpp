// Elementwise kernels and reductions with code of your own. They use the same kernel generators as
// the built-in operations.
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
    /// This is the OpenCL C type of the value, or of an array's element.
    std::string type;
    std::string name;
    bool is_array = false;
    /// This promises that the code only reads the array, in case that cannot be proven.
    bool is_const = false;
    /// This is empty if the type has no DType, such as one that the preamble defines.
    std::optional<DType> dtype = {};
};

/// Parses a parameter list such as "float a, const float* x, float* y".
class KernelParameters : public std::vector<KernelParameter> {
public:
    KernelParameters() = default;
    KernelParameters(std::string_view declarations);
    KernelParameters(const char* declarations) : KernelParameters(std::string_view(declarations)) {}
};

struct KernelOptions {
    std::string name = "anycl_custom";
    /// The preamble holds types, functions and directives, and precedes the kernel.
    std::string preamble = {};
    /// These build options go to the compiler.
    std::string options = {};
};

/// Each work-item runs these statements once, before and after its loop over elements. Variables
/// that `before` declares keep their values from one element to the next.
struct LoopCode {
    std::string before = {};
    std::string after = {};

    bool is_empty() const { return before.empty() && after.empty(); }
};

/// An argument is an array, a number, which is converted to its parameter's type, or a vector or
/// struct. It must not outlive the value that it was made from.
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

    /// Returns null unless the argument is an array.
    const Array* array() const { return operand_.array(); }
    const Scalar& scalar() const { return operand_.scalar(); }
    /// Returns a value only if the argument is neither an array nor a number.
    const std::optional<Argument>& argument() const { return argument_; }

private:
    Operand operand_;
    std::optional<Argument> argument_;
};

/// These are the options for one call of a custom kernel.
struct CustomCall {
    /// This is the former name of `placement`, and is ignored if that is set.
    std::optional<Placement> home = {};
    /// `i` takes these values. The default is each position in the first array.
    std::optional<Slice::Range> range = {};
    std::span<const Event> after = {};
    /// The code sees this as `stop`. The default is one step past the range's last value.
    std::optional<std::int64_t> stop = {};
    /// The kernel runs here. The default is the placement of the first array that has a queue.
    std::optional<Placement> placement = {};
};

namespace engine {
struct CompiledProgram;

/// The code path that one call of a custom kernel takes.
enum class CodePath {
    /// Arrays are loaded and stored in vectors, as in the built-in operations.
    elements,
    /// The code runs as written, in the engine's loops.
    pointers,
    /// The code runs as written, in PyOpenCL's grid-stride loop and launch sizes.
    grid,
    /// A scan reads its inputs from the arrays, and with `in_place` also overwrites them.
    direct,
    in_place,
    /// A scan first stores all its inputs in a temporary array.
    staged,
};
}  // namespace engine

/// Runs statements such as "y[i] += a * x[i]" for each `i` below `n`, in any order. `continue` ends
/// them for one `i`. `i` indexes a contiguous array in memory order. It indexes any other array in
/// Fortran order if the arrays of the same shape are in that order, and otherwise in C order.
class ElementwiseKernel {
public:
    ElementwiseKernel(const KernelParameters& parameters, std::string_view statements,
                      const KernelOptions& options = {}, const LoopCode& loop = {});

    template <typename... Arguments>
    Event operator()(const Arguments&... arguments) const {
        return run(std::array<CustomArgument, sizeof...(Arguments)>{arguments...});
    }
    Event run(std::span<const CustomArgument> arguments, const CustomCall& call = {}) const;

    engine::CodePath code_path_for(std::span<const CustomArgument> arguments,
                                   const CustomCall& call = {}) const;

private:
    class Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

struct CustomReduction {
    /// This is an expression of `i`, such as "x[i] * y[i]".
    std::string map;
    /// This is an expression of `a` and `b`, which must be associative and commutative.
    std::string combine;
    std::string neutral;
    DType dtype;
    /// This names the result's type in OpenCL C, if that is not a plain number.
    std::string type = {};
};

class ReductionKernel {
public:
    ReductionKernel(const KernelParameters& parameters, const CustomReduction& reduction,
                    const KernelOptions& options = {});

    /// Returns a 0-d array.
    template <typename... Arguments>
    Array operator()(const Arguments&... arguments) const {
        return run(std::array<CustomArgument, sizeof...(Arguments)>{arguments...});
    }
    /// If `out` is given, it must have one element, and receives the result.
    Array run(std::span<const CustomArgument> arguments, const CustomCall& call = {},
              const std::optional<Array>& out = {}) const;

    engine::CodePath code_path_for(std::span<const CustomArgument> arguments,
                                   const CustomCall& call = {}) const;
    /// Builds the kernels that take pointers: the first pass, and the merge.
    std::shared_ptr<const engine::CompiledProgram> program(const Placement& placement) const;

private:
    class Implementation;
    std::shared_ptr<const Implementation> implementation_;
};

}  // namespace anycl
