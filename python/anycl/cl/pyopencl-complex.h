// Complex numbers: cfloat_t, and with PYOPENCL_DEFINE_CDOUBLE also cdouble_t. anycl/complex.h lists
// their functions, as cfloat_mul() and cdouble_mul().
//
// They are aligned as their parts are. If PYOPENCL_COMPLEX_ENABLE_EXTENDED_ALIGNMENT is 1, they are
// aligned as float2 and double2, which lets a GPU load one at once.
//
// Each type has a guard of its own, so a later inclusion can add the second.

#include <anycl/common.h>

#ifndef cfloat_cast
#define cfloat_cast(z) cfloat_new((z).real, (z).imag)
#define ANYCL_PART float
#define ANYCL_COMPLEX cfloat_t
#define ANYCL_C(name) cfloat_##name
#include <anycl/complex.h>
#endif

#if defined(PYOPENCL_DEFINE_CDOUBLE) && !defined(cdouble_cast)
#include <anycl/double.h>
#define cdouble_cast(z) cdouble_new((z).real, (z).imag)
#define ANYCL_PART double
#define ANYCL_COMPLEX cdouble_t
#define ANYCL_C(name) cdouble_##name
#include <anycl/complex.h>
#endif
