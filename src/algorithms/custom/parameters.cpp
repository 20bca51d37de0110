#include <anycl/array/custom.hpp>

#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

std::optional<DType> dtype_named(std::string_view type) {
    // The last match wins, so that "uchar" means uint8 and not bool.
    std::optional<DType> found;
    for (int code = 0; code < DType::complex64; ++code) {
        const DType dtype(static_cast<DType::Code>(code));
        if (dtype != DType::float16 && engine::device_type(dtype) == type) found = dtype;
    }
    return found;
}

/// Returns OpenCL's one word for an integer type that C spells in several, such as "unsigned long
/// int".
std::string spelling_of(std::vector<std::string> words) {
    const bool is_unsigned = std::erase(words, "unsigned") > 0;
    std::erase(words, "signed");
    if (words.size() > 1) std::erase(words, "int");
    return (is_unsigned ? "u" : "") + (words.empty() ? "int" : text::join(words, " "));
}

KernelParameter parse_parameter(std::string_view declaration) {
    KernelParameter parameter;
    std::vector<std::string> words;
    for (const auto& word : text::split(text::replace_all(declaration, "*", " * "), " \t\r\n")) {
        if (word == "*" && !parameter.is_array) {
            parameter.is_array = true;
        } else if (word == "const") {
            parameter.is_const |= !parameter.is_array;
        } else if (!text::has_word("global __global restrict __restrict __restrict__", word)) {
            words.push_back(word);
        }
    }
    if (words.size() < 2 || text::contains(text::join(words, ""), "*")) {
        engine::refuse(engine::ErrorKind::value, "cannot read the parameter '",
                       text::trim(declaration), "'; write it like 'float a' or 'const float* x'");
    }
    parameter.name = words.back();
    words.pop_back();
    const bool is_volatile = std::erase(words, "volatile") > 0;
    parameter.type = (is_volatile ? "volatile " : "") + spelling_of(words);
    parameter.dtype = dtype_named(spelling_of(words));
    return parameter;
}

}  // namespace

KernelParameters::KernelParameters(std::string_view declarations) {
    for (const std::string& declaration : text::split(text::trim(declarations), ","))
        push_back(parse_parameter(declaration));
}

}  // namespace anycl
