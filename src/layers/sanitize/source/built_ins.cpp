#include "layers/sanitize/source/built_ins.hpp"

#include <algorithm>

#include "layers/sanitize/source/tokens.hpp"
#include "text/strings.hpp"

namespace anycl::layers::sanitize::opencl_c {
namespace {

std::string_view without_width(std::string_view word) {
    return word.substr(0, word.find_first_of("0123456789"));
}

std::optional<Access> atomic_access(std::string_view operation) {
    using enum Certainty;
    if (operation.ends_with("_explicit")) operation.remove_suffix(9);
    if (operation.starts_with("fetch_")) operation.remove_prefix(6);
    if (is_one_of(operation, "add sub inc dec min max and or xor")) return Access{surely, surely};
    if (is_one_of(operation, "store init flag_clear")) return Access{never, surely};
    // An exchange often serves as a plain store.
    if (is_one_of(operation, "xchg exchange")) return Access{maybe, surely};
    if (is_one_of(operation, "cmpxchg compare_exchange_strong compare_exchange_weak"))
        return Access{surely, maybe};
    if (operation == "load") return Access{surely, never};
    return std::nullopt;
}

}  // namespace

std::size_t size_of_type(std::string_view word) {
    const std::string_view scalar = without_width(word);
    const std::string_view width = word.substr(scalar.size());
    if (!width.empty() && !is_one_of(width, "2 3 4 8 16")) return 0;
    const std::size_t lanes = width == "3" ? 4 : text::parse<std::size_t>(width).value_or(1);
    if (is_one_of(scalar, "char uchar")) return lanes;
    if (is_one_of(scalar, "short ushort half")) return 2 * lanes;
    if (is_one_of(scalar, "int uint float unsigned signed")) return 4 * lanes;
    return is_one_of(scalar, "long ulong double") ? 8 * lanes : 0;
}

bool is_arithmetic_type(std::string_view word) {
    return size_of_type(word) != 0 || is_one_of(word, "bool size_t ptrdiff_t intptr_t uintptr_t");
}

bool is_qualifier(std::string_view word) {
    if (word.starts_with("__")) word.remove_prefix(2);
    return is_one_of(word,
                     "const volatile restrict restrict__ global local constant private generic "
                     "read_only write_only read_write static register");
}

bool is_work_item_id(std::string_view function) {
    return is_one_of(function,
                     "get_global_id get_local_id get_group_id get_global_linear_id "
                     "get_local_linear_id get_sub_group_local_id get_sub_group_id");
}

bool is_built_in(std::string_view word) {
    constexpr std::string_view prefixes[] = {"CLK_",       "FLT_",        "DBL_",
                                             "native_",    "convert_",    "get_image_",
                                             "sub_group_", "work_group_", "memory_"};
    constexpr std::string_view names =
        "void struct union true false NULL INFINITY NAN MAXFLOAT INT_MAX INT_MIN UINT_MAX M_PI "
        "M_PI_F barrier mem_fence printf wait_group_events get_global_size get_local_size "
        "get_num_groups get_global_offset get_work_dim abs fabs min max fmin fmax clamp mix mad "
        "fma mad24 mul24 mul_hi sqrt rsqrt exp exp2 log log2 log10 pow pown sin cos tan asin acos "
        "atan atan2 tanh floor ceil round rint trunc fmod hypot dot cross length distance "
        "normalize select sign step isnan isinf any all rotate popcount clz";
    return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); }) ||
           is_one_of(word, names) || is_one_of(word, control_words) || is_qualifier(word) ||
           is_arithmetic_type(word.substr(word.starts_with("as_") ? 3 : 0)) ||
           is_work_item_id(word) || access_by(word, 0) || access_by(word, 1) || access_by(word, 2);
}

std::optional<Access> access_by(std::string_view function, std::size_t argument) {
    constexpr Access load{.reads = Certainty::surely};
    constexpr Access store{.writes = Certainty::surely};
    const std::string_view stem = without_width(function);
    if (argument == 1 && is_one_of(stem, "vload vload_half vloada_half")) return load;
    if (argument == 2 &&
        (is_one_of(stem, "vstore vstore_half vstorea_half") || stem.starts_with("vstore_half_rt")))
        return store;
    if (argument < 2 && is_one_of(function, "async_work_group_copy async_work_group_strided_copy"))
        return argument == 0 ? store : load;
    if (argument != 0) return std::nullopt;
    if (is_one_of(function, "read_imagef read_imagei read_imageui read_imageh")) return load;
    if (is_one_of(function, "write_imagef write_imagei write_imageui write_imageh")) return store;
    if (function == "prefetch" || function.starts_with("get_image_")) return Access{};
    if (function.starts_with("atomic_") || function.starts_with("atom_"))
        return atomic_access(function.substr(function.find('_') + 1));
    return std::nullopt;
}

}  // namespace anycl::layers::sanitize::opencl_c
