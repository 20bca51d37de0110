// Cuts OpenCL C into tokens. Macros are collected but not expanded, and no #if is decided.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace anycl::layers::sanitize::opencl_c {

inline constexpr std::size_t nowhere = std::string_view::npos;

struct Token {
    std::string_view text;
    /// Numbers the innermost branch of an #if around the token; 0 is outside them all.
    std::size_t region = 0;
    /// The bracket that matches this one.
    std::size_t partner = nowhere;
    /// The innermost opening bracket around the token.
    std::size_t parent = nowhere;
};

/// The tokens from `begin` up to, but without, `end`.
struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const Range&) const = default;
};

struct Macro {
    /// The tokens of all its definitions, without their parameters.
    std::vector<std::string_view> body;
    /// From this token on, the macro is known to stand for exactly `body`.
    std::size_t certain_from = nowhere;
};

bool is_identifier(std::string_view token);
/// Returns whether a space-separated list holds the token.
bool is_one_of(std::string_view token, std::string_view list);

/// Attributes and pragmas are left out. An #include leaves the token "#".
class Tokens {
public:
    Tokens(std::string_view source, std::string_view build_options);
    Tokens(const Tokens&) = delete;
    Tokens& operator=(const Tokens&) = delete;

    std::size_t size() const { return tokens_.size(); }
    /// Returns an empty token for a position that does not exist.
    Token at(std::size_t position) const { return position < size() ? tokens_[position] : Token{}; }
    std::string_view operator[](std::size_t position) const { return at(position).text; }
    /// Returns the position after a token, or after the whole group that it opens.
    std::size_t after(std::size_t position) const;
    /// Returns the first of the listed tokens outside brackets, or the end of the range.
    std::size_t find(Range range, std::string_view list) const;
    std::vector<Range> split_at_commas(Range range) const;
    Range inside(std::size_t bracket) const { return {bracket + 1, after(bracket) - 1}; }
    bool is_in_one_region(Range range) const;

    const Macro* macro(std::string_view name) const;
    /// With an #include, any name that the text does not declare may be a macro.
    bool has_include() const { return has_include_; }

private:
    using Line = std::vector<std::string_view>;

    void read_directive(const Line& line, std::vector<std::size_t>& regions);
    void define(const Line& line, bool is_unconditional);
    void append(std::string_view token, std::size_t region);

    std::string text_;
    std::vector<Token> tokens_;
    std::map<std::string_view, Macro> macros_;
    std::vector<std::size_t> open_brackets_;
    std::size_t region_count_ = 0;
    std::size_t attribute_depth_ = nowhere;
    bool has_include_ = false;
};

}  // namespace anycl::layers::sanitize::opencl_c
