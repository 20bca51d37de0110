// A kernel spec says what a kernel does with each element: its parameters and its OpenCL C
// statements. How the work-items reach the elements is up to an algorithm, such as elementwise.cl
// or reduce.cl, into whose placeholders source_of() pastes the statements.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "array/device/state.hpp"

namespace anycl::engine {

/// What a parameter's name means in the kernel spec's code.
enum class ParameterKind {
    /// The current element of an array, as a variable.
    element,
    /// The current element's address, as a `global char*`.
    address,
    /// The array's first element, as a pointer. The array is not indexed.
    pointer,
    /// A number or struct from the host.
    value,
};
enum class Intent { in, out, in_out };

struct Parameter {
    ParameterKind kind;
    Intent intent;
    std::string type;
    std::string name;
    /// The size of one element or value, in bytes.
    std::int64_t size;
};

/// These are the costs in operations.def of a library function, and of a loop over an operand's
/// bits.
inline constexpr std::int64_t cost_of_function = 8;
inline constexpr std::int64_t cost_of_loop = 64;

/// Built-in and user-defined kernels are both described by a KernelSpec.
struct KernelSpec {
    KernelSpec& add(ParameterKind kind, Intent intent, std::string parameter, DType dtype);
    KernelSpec& read(std::string element, DType dtype) {
        return add(ParameterKind::element, Intent::in, std::move(element), dtype);
    }
    KernelSpec& write(std::string element, DType dtype) {
        return add(ParameterKind::element, Intent::out, std::move(element), dtype);
    }
    KernelSpec& value(std::string parameter, DType dtype) {
        return add(ParameterKind::value, Intent::in, std::move(parameter), dtype);
    }
    /// Adds text to the preamble, unless the preamble has it already.
    KernelSpec& declare(std::string_view text);
    /// Sets the text that replaces `placeholder` in an algorithm's kernel file.
    KernelSpec& set(std::string placeholder, std::string text);
    /// Sets the statements for each element. They also see its index `i` and the count `n`.
    KernelSpec& body(std::string statements) { return set("ANYCL_BODY", std::move(statements)); }
    /// Assigns the id. The spec must not change afterwards.
    KernelSpec& finalize();

    std::string name = "anycl_kernel";
    std::vector<Parameter> parameters;
    std::string preamble;
    std::vector<std::pair<std::string, std::string>> snippets;
    std::string options;
    /// Whether results must round as NumPy's do, which rules out contraction to fused
    /// multiply-adds.
    bool forbids_contraction = true;
    /// Whether its names, preamble and snippets come from a user. The engine then renames its own
    /// variables, so that the user's macros cannot reach them.
    bool has_user_code = false;
    /// Whether the body is an expression of elements and values alone, and uses neither `i` nor
    /// `n`. The elements can then be taken tile by tile.
    bool is_expression = false;
    /// Whether the body touches no memory but its elements, not even a private array. A CPU's
    /// compiler is then told that the iterations are independent.
    bool is_vectorizable = false;
    /// The cost of the body's costliest step, or of all its loops, in additions. Costly work is
    /// split over more work-items.
    std::int64_t cost = 1;
    /// The sum of the costs of an expression's operations.
    std::int64_t total_cost = 0;
    /// Equal ids mean that all of the above is equal, so the id keys the compiled programs.
    std::uint64_t id = 0;
};

using Defines = std::vector<std::pair<const char*, std::int64_t>>;

/// Returns a program's source: the spec's parameter lists and preamble, access.cl, and then
/// `algorithm` with its placeholders filled. The kernels are named by the spec's name and each of
/// `suffixes`.
ProgramSource source_of(const KernelSpec& spec, const DeviceTraits& traits, const Defines& defines,
                        std::string_view algorithm,
                        std::initializer_list<const char*> suffixes = {""});

}  // namespace anycl::engine
