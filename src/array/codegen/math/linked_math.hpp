// The math functions that a kernel gets one by one, and only if it calls them: those of the
// special_*.cl files and of half_steps.cl.
//
// In those files, an empty line ends a definition. The first F(name) in it is what it defines, and
// each other is what it needs. Besides the macros of operations.def, the definitions have these:
//   L(1.5)        a literal of the type T
//   IS_DOUBLE     whether T is double, also for the preprocessor
//   EPSILON       the distance from 1 to the next T
//   VECTORIZABLE  begins a function without loops or memory, which calls only its like and
//                 ANYCL_MATH(), so that a CPU's compiler can turn its branches into selections
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <anycl/array/dtype.hpp>

namespace anycl::engine {

/// Returns the definitions of all that F(`name`) needs, each before its users, and then its own.
std::vector<std::string> linked_definitions(std::string_view name, DType dtype);

bool is_vectorizable_function(std::string_view name);

}  // namespace anycl::engine
