#include "array/codegen/math/simd_math.hpp"

#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view simd_target_source =
#include "simd_target.cl.inc"
    ;
constexpr std::string_view simd_overloads_source =
#include "simd_basics.cl.inc"
#include "simd_constants.cl.inc"
#include "simd_trigonometric.cl.inc"
    ;
constexpr std::string_view simd_generic_source =
#include "simd_exponential.cl.inc"
#include "simd_inverse_trigonometric.cl.inc"
    ;

std::string simd_functions_of(std::string_view real, std::string_view integer) {
    return text::concat("#define T ", real, "\n#define U u", integer, "\n#define S ", integer,
                        "\n#define K(name) ANYCL_##name##_", real, '\n', simd_generic_source,
                        "#undef T\n#undef U\n#undef S\n#undef K\n");
}

}  // namespace

std::string simd_source_for(std::string_view code, bool allows_simd) {
    std::string source =
        text::concat("#define ANYCL_ALLOWS_SIMD ", allows_simd, '\n', simd_target_source);
    if (!allows_simd || !text::contains(code, "ANYCL_MATH(")) return source;
    return text::concat(source, "#if ANYCL_SIMD_BYTES\n", simd_overloads_source,
                        simd_functions_of("float", "int"), simd_functions_of("double", "long"),
                        "#endif\n");
}

}  // namespace anycl::engine
