// What a kernel does with each element, apart from how it gets to the elements.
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
    /// The current element's place, as a `global char*`.
    address,
    /// The array's first element, as a pointer. The array is not indexed.
    pointer,
    /// A number or struct from the host.
    value,
};
enum class Intent { in, out, in_out };

struct Parameter {
    ParameterKind form;
    Intent intent;
    std::string type;
    std::string name;
    /// Of an element, in bytes.
    std::int64_t size;
};

/// Built-in and user-defined kernels are both made from these.
struct KernelSpec {
    KernelSpec& add(ParameterKind form, Intent intent, std::string parameter, DType dtype);
    KernelSpec& read(std::string element, DType dtype) {
        return add(ParameterKind::element, Intent::in, std::move(element), dtype);
    }
    KernelSpec& write(std::string element, DType dtype) {
        return add(ParameterKind::element, Intent::out, std::move(element), dtype);
    }
    KernelSpec& value(std::string parameter, DType dtype) {
        return add(ParameterKind::value, Intent::in, std::move(parameter), dtype);
    }
    /// Adds to the preamble, unless it is there.
    KernelSpec& declare(std::string_view text);
    /// Gives the text that stands for `placeholder` in an algorithm's kernel file.
    KernelSpec& set(std::string placeholder, std::string text);
    /// The statements for each element. They also see its index `i` and the count `n`.
    KernelSpec& body(std::string statements) { return set("ANYCL_BODY", std::move(statements)); }
    /// Call it last.
    KernelSpec& finalize();

    std::string name = "anycl_kernel";
    std::vector<Parameter> parameters;
    std::string preamble;
    std::vector<std::pair<std::string, std::string>> snippets;
    std::string options;
    /// Whether it owes NumPy's answers, so that the compiler may take no liberties.
    bool is_exact = true;
    /// Whether its names, preamble and snippets are a user's, from which the engine hides its own.
    bool has_user_code = false;
    /// How many additions one element is worth, so that costly work is shared out sooner.
    std::int64_t cost = 1;
    /// Equal ids mean that all of the above is equal, so the id keys the compiled programs.
    std::uint64_t id = 0;
};

using Defines = std::vector<std::pair<const char*, std::int64_t>>;

/// The kernel spec's lists and preamble, access.cl, and then `algorithm` with its placeholders
/// filled. Each of `suffixes` is added to the kernel spec's name to give one of its kernels.
ProgramSource source_of(const KernelSpec& spec, const DeviceTraits& traits, const Defines& defines,
                        std::string_view algorithm,
                        std::initializer_list<const char*> suffixes = {""});

}  // namespace anycl::engine
