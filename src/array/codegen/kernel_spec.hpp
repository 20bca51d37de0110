// What a kernel does with each element, apart from how it gets to the elements.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "array/device/state.hpp"

namespace anycl::engine {

/// What a parameter's name means in the recipe's code.
enum class Form {
    /// The current element of an array, as a variable.
    element,
    /// The current element's place, as a `global char*`.
    address,
    /// The array's first element, as a pointer. The array is not walked.
    pointer,
    /// A number or struct from the host.
    value,
};
enum class Flow { in, out, in_out };

struct Parameter {
    Form form;
    Flow flow;
    std::string type;
    std::string name;
    /// Of an element, in bytes.
    std::int64_t size;
};

/// Built-in and user-defined kernels are both made from these.
struct Recipe {
    Recipe& add(Form form, Flow flow, std::string parameter, DType dtype);
    Recipe& read(std::string element, DType dtype) {
        return add(Form::element, Flow::in, std::move(element), dtype);
    }
    Recipe& write(std::string element, DType dtype) {
        return add(Form::element, Flow::out, std::move(element), dtype);
    }
    Recipe& value(std::string parameter, DType dtype) {
        return add(Form::value, Flow::in, std::move(parameter), dtype);
    }
    /// Adds to the preamble, unless it is there.
    Recipe& declare(std::string_view text);
    /// Gives the text that stands for `placeholder` in an algorithm's kernel file.
    Recipe& set(std::string placeholder, std::string text);
    /// The statements for each element. They also see its index `i` and the count `n`.
    Recipe& body(std::string statements) { return set("ANYCL_BODY", std::move(statements)); }
    /// Call it last.
    Recipe& seal();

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
    /// A hash of all the above.
    std::uint64_t id = 0;
};

using Defines = std::vector<std::pair<const char*, std::int64_t>>;

/// The recipe's lists and preamble, access.cl, and then `algorithm` with its placeholders filled.
/// Each of `suffixes` is added to the recipe's name to give one of its kernels.
Source source_of(const Recipe& recipe, const Traits& traits, const Defines& defines,
                 std::string_view algorithm, std::initializer_list<const char*> suffixes = {""});

/// Names a recipe by what it is made from: `key_of("gather", dtype)`.
template <typename... Parts>
constexpr std::uint64_t key_of(std::string_view family, const Parts&... parts) {
    std::uint64_t key = name_of(family);
    [[maybe_unused]] const auto mix = [&key]<typename Part>(const Part& part) {
        if constexpr (std::same_as<Part, DType>) {
            key ^= static_cast<std::uint64_t>(part.size()) << 8 | part.code();
        } else {
            key ^= static_cast<std::uint64_t>(part);
        }
        key = std::rotl(key * 0x9E3779B97F4A7C15, 29) * 0xBF58476D1CE4E5B9;
    };
    (mix(parts), ...);
    return key;
}

const Recipe* find_recipe(std::uint64_t key);
const Recipe& keep_recipe(std::uint64_t key, Recipe recipe);

/// A built-in recipe, which `make(Recipe&)` fills the first time. It lasts as long as the process.
template <typename Make>
const Recipe& built_in(std::uint64_t key, const Make& make) {
    if (const Recipe* known = find_recipe(key)) return *known;
    Recipe recipe;
    make(recipe);
    return keep_recipe(key, std::move(recipe));
}

}  // namespace anycl::engine
