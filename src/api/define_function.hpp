// Defines an OpenCL function from its name and its count of parameters, as functions.def gives
// them.
#pragma once

#include <tuple>

#include "api/functions.hpp"

namespace anycl::api {

template <typename Pointer>
struct Prototype;

template <typename Result, typename... Arguments>
struct Prototype<Result(CL_API_CALL*)(Arguments...)> {
    using Returns = Result;
    template <std::size_t Index>
    using Takes = std::tuple_element_t<Index, std::tuple<Arguments...>>;
};

}  // namespace anycl::api

// ANYCL_EACH_n(item, name) lists item(name, 0) to item(name, n - 1).
#define ANYCL_EACH_0(item, name)
#define ANYCL_EACH_1(item, name) item(name, 0)
#define ANYCL_EACH_2(item, name) ANYCL_EACH_1(item, name), item(name, 1)
#define ANYCL_EACH_3(item, name) ANYCL_EACH_2(item, name), item(name, 2)
#define ANYCL_EACH_4(item, name) ANYCL_EACH_3(item, name), item(name, 3)
#define ANYCL_EACH_5(item, name) ANYCL_EACH_4(item, name), item(name, 4)
#define ANYCL_EACH_6(item, name) ANYCL_EACH_5(item, name), item(name, 5)
#define ANYCL_EACH_7(item, name) ANYCL_EACH_6(item, name), item(name, 6)
#define ANYCL_EACH_8(item, name) ANYCL_EACH_7(item, name), item(name, 7)
#define ANYCL_EACH_9(item, name) ANYCL_EACH_8(item, name), item(name, 8)
#define ANYCL_EACH_10(item, name) ANYCL_EACH_9(item, name), item(name, 9)
#define ANYCL_EACH_11(item, name) ANYCL_EACH_10(item, name), item(name, 10)
#define ANYCL_EACH_12(item, name) ANYCL_EACH_11(item, name), item(name, 11)
#define ANYCL_EACH_13(item, name) ANYCL_EACH_12(item, name), item(name, 12)
#define ANYCL_EACH_14(item, name) ANYCL_EACH_13(item, name), item(name, 13)

#define ANYCL_PARAMETER(name, index) \
    anycl::api::Prototype<decltype(&::name)>::Takes<index> argument_##index
#define ANYCL_ARGUMENT(name, index) argument_##index

/// The function passes its arguments on to `Callee<slot>::call`.
#define ANYCL_DEFINE_FUNCTION(name, count, Callee)                                               \
    extern "C" anycl::api::Prototype<decltype(&::name)>::Returns CL_API_CALL name(               \
        ANYCL_EACH_##count(ANYCL_PARAMETER, name)) {                                             \
        return Callee<&anycl::api::Table::name>::call(ANYCL_EACH_##count(ANYCL_ARGUMENT, name)); \
    }
