// Defines the complex type cfloat_t, and with PYOPENCL_DEFINE_CDOUBLE also cdouble_t. Their
// functions, such as cfloat_add() and cdouble_add(), are in anycl/complex.h.
//
// The types are aligned as their parts are. If PYOPENCL_COMPLEX_ENABLE_EXTENDED_ALIGNMENT is 1,
// they are aligned as float2 and double2, which lets a GPU load a number at once.
//
// Each type has a guard of its own, so a later inclusion can add the second.

#include <anycl/common.h>

#ifndef cfloat_cast
#define cfloat_cast(z) cfloat_new((z).real, (z).imag)
#define ANYCL_PART float
#define ANYCL_COMPLEX cfloat_t
#define ANYCL_C(name) cfloat_##name
#define ANYCL_HELPER(name) anycl_cfloat_##name
#include <anycl/complex.h>
#endif

#if defined(PYOPENCL_DEFINE_CDOUBLE) && !defined(cdouble_cast)
#include <anycl/double.h>
#define cdouble_cast(z) cdouble_new((z).real, (z).imag)
#define ANYCL_PART double
#define ANYCL_COMPLEX cdouble_t
#define ANYCL_C(name) cdouble_##name
#define ANYCL_HELPER(name) anycl_cdouble_##name
#include <anycl/complex.h>
#endif
