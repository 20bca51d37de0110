#include "layers/signature.hpp"

#include <algorithm>

#include "discovery/names.hpp"

namespace anycl::layers {
namespace {

template <typename Type>
constexpr CType c_type_of() {
    using enum CType::Form;
    using Element = std::remove_pointer_t<Type>;
    if (std::is_void_v<Type>) return {nothing};
    if (kind_of<Type> != ObjectKind::none) return {object, kind_of<Type>};
    if (std::is_const_v<Element> && kind_of<std::remove_const_t<Element>> != ObjectKind::none)
        return {objects, kind_of<std::remove_const_t<Element>>};
    if (std::is_same_v<Type, const char*>) return {text};
    if (std::is_pointer_v<Type>) return {pointer};
    return {std::is_signed_v<Type> ? signed_number : number};
}

template <typename Pointer>
struct Prototype;

template <typename Result, typename... Arguments>
struct Prototype<Result(CL_API_CALL*)(Arguments...)> {
    using Parameters = std::array<Parameter, sizeof...(Arguments)>;
    static constexpr CType result = c_type_of<Result>();

    static constexpr Parameters typed(Parameters parameters) {
        [[maybe_unused]] std::size_t index = 0;
        ((parameters[index++].type = c_type_of<Arguments>()), ...);
        return parameters;
    }
};

namespace parameters_of {

using api::Group;
using enum Role;

#define ANYCL_SIGNATURE(function, action, ...)                                                   \
    constexpr auto function = Prototype<decltype(api::Table::function)>::typed({{__VA_ARGS__}}); \
    static_assert(function.empty() || function.back().name, #function " lacks a parameter");
#include "layers/parameters.def"

}  // namespace parameters_of

constexpr std::array<Signature, api::slot_count> signatures{{
#define ANYCL_SIGNATURE(function, action, ...)                                     \
    {#function, Action::action, Prototype<decltype(api::Table::function)>::result, \
     parameters_of::function},
#include "layers/parameters.def"
}};

static_assert(std::ranges::equal(
    signatures, api::functions,
    [](std::string_view left, std::string_view right) { return left == right; }, &Signature::name,
    &api::Function::name));

}  // namespace

std::string_view name_of(ObjectKind kind) {
    return discovery::name_in(
        {"object", "context", "queue", "memory object", "sampler", "program", "kernel", "event"},
        kind);
}

const Signature& signature_of(std::size_t slot) { return signatures.at(slot); }

}  // namespace anycl::layers
