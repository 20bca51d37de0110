// What can be told of a user's OpenCL C from its words alone. When in doubt, the answer is the one
// that forbids a fast path.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/recipe.hpp"

namespace anycl::engine {

class UserCode {
public:
    explicit UserCode(std::string_view code);

    bool mentions(std::string_view word) const;
    /// Whether it loops or calls, so that one element may take long.
    bool may_be_costly() const;
    /// Whether it is one statement with one effect, so that all its reads precede its write.
    bool is_one_assignment() const;

    /// How it uses `array`, if it only ever says `array[i]`, for the kernel's own `i`.
    std::optional<Flow> use_of_element(std::string_view array) const;
    /// With `array` for each `array[i]`.
    void drop_subscripts(std::string_view array);

    std::string text() const;

private:
    struct Token {
        /// Spaces and comments.
        std::string before;
        std::string text;
    };

    std::string_view at(std::size_t position) const;
    bool is_element_at(std::size_t position, std::string_view array) const;
    bool may_change_index() const;
    bool is_straight() const;

    std::vector<Token> tokens_;
    std::string tail_;
};

}  // namespace anycl::engine
