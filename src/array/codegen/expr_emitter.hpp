// Writes an expression graph as straight-line OpenCL C.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array/codegen/kernel_spec.hpp"
#include "array/expression/graph.hpp"

namespace anycl::engine {

/// Collects the statements for one element, and adds the parameters and the functions that they
/// need to a kernel spec.
class ExprEmitter {
public:
    /// A variable in the kernel, of device_type(dtype).
    struct Variable {
        std::string name;
        DType dtype;
    };

    explicit ExprEmitter(KernelSpec& spec) : spec_(spec) {}

    /// Returns the variable of each node.
    std::vector<Variable> emit(std::span<const Node> nodes);
    std::vector<Variable> emit(const ExprGraph& graph) { return emit(graph.nodes()); }
    /// Returns the variable of one node, given those of its operands.
    Variable emit(const Node& node, std::span<const Variable> operands);

    /// Adds a parameter: an array's element, or a scalar from the host.
    Variable input(DType dtype, bool is_array);
    Variable convert(const Variable& value, DType dtype);
    /// Adds an output array as a parameter, and assigns the value to its element.
    void output(const Variable& value);

    /// Declares an operation for operands of compute_type(`dtype`), and returns the function's
    /// name.
    std::string function(Operation operation, DType dtype);
    /// Declares F(`name`) of linked_math.hpp for float32 or float64, and returns its full name.
    std::string linked_function(std::string_view name, DType dtype);
    const std::string& statements() const { return statements_; }
    /// Whether the statements and functions so far meet KernelSpec::is_vectorizable.
    bool is_vectorizable() const { return is_vectorizable_; }

private:
    Variable call(Operation operation, std::span<const Variable> operands, DType result);
    Variable define(DType dtype, std::string_view expression);

    KernelSpec& spec_;
    std::string statements_;
    int variables_ = 0;
    bool is_vectorizable_ = true;
};

}  // namespace anycl::engine
