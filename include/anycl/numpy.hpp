// All of NumPy's functions that the library has: those of array.hpp, and the scientific ones.
// array.hpp leaves the latter out, so that their many short names cannot clash with a program's.
#pragma once

#include <anycl/array.hpp>
#include <anycl/array/bits.hpp>
#include <anycl/array/calculus.hpp>
#include <anycl/array/choosing.hpp>
#include <anycl/array/contractions.hpp>
#include <anycl/array/convolution.hpp>
#include <anycl/array/editing.hpp>
#include <anycl/array/fft.hpp>
#include <anycl/array/index_arrays.hpp>
#include <anycl/array/linalg.hpp>
#include <anycl/array/overlap.hpp>
#include <anycl/array/polynomial_fitting.hpp>
#include <anycl/array/polynomials.hpp>
#include <anycl/array/random_sampler.hpp>
#include <anycl/array/ranges.hpp>
#include <anycl/array/sets.hpp>
#include <anycl/array/special.hpp>
#include <anycl/array/statistics.hpp>
#include <anycl/array/ufunc_methods.hpp>
#include <anycl/array/windows.hpp>
