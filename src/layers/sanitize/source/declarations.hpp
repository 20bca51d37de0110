// Finds the functions of a program, and reads declarations of parameters and variables.
#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "layers/sanitize/source/tokens.hpp"

namespace anycl::layers::sanitize::opencl_c {

struct Type {
    /// The built-in type at its core, such as "float4" or "image2d_t", if there is one.
    std::string_view base;
    std::size_t stars = 0;
    bool has_unknown_word = false;
    bool has_comma = false;
    bool is_const = false;
    /// These two are promises that no cast can break.
    bool forbids_reads = false;
    bool forbids_writes = false;

    bool is_image() const { return base.starts_with("image"); }
    bool reaches_memory() const { return stars > 0 || is_image(); }
};

struct Declaration {
    Type type;
    std::size_t name = nowhere;
    /// The extents of an array, and an initialiser.
    Range rest;
};

/// Reads a declaration such as `const float* p = q`. A later declarator of a list needs the type
/// of the first. Returns nothing for an expression, or for a declarator in parentheses.
std::optional<Declaration> read_declaration(const Tokens& tokens, Range range,
                                            const Type* first = nullptr);

struct Function {
    std::vector<Declaration> parameters;
    /// Its braces are included.
    Range body;
};

class Outline {
public:
    explicit Outline(const Tokens& tokens);

    bool defines(std::string_view name) const { return functions_.contains(name); }
    /// Returns a function that is defined once, and has a plain list of parameters.
    std::optional<Function> function(std::string_view name) const;
    /// Returns whether all members of this name are numbers, which cannot decay to pointers.
    bool is_arithmetic_member(std::string_view name) const;
    bool has_array_typedef() const { return has_array_typedef_; }

private:
    void read_members(Range range);

    const Tokens& tokens_;
    /// The position of each name, or `nowhere` for one that is defined twice.
    std::map<std::string_view, std::size_t> functions_;
    std::map<std::string_view, bool> arithmetic_members_;
    bool has_array_typedef_ = false;
};

}  // namespace anycl::layers::sanitize::opencl_c
