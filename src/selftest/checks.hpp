// Most of these checks use numbers whose sums and products are exact, so that neither the order of
// the operations nor the device's rounding can change the answer.
#pragma once

#include "selftest/fixture.hpp"

namespace anycl::selftest {

// elementwise.cpp
void check_arithmetic(Fixture& fixture);
void check_comparisons(Fixture& fixture);
void check_interpreter(Fixture& fixture);
void check_casts(Fixture& fixture);
void check_integers(Fixture& fixture);
void check_float16(Fixture& fixture);
void check_non_finite(Fixture& fixture);
void check_denormals(Fixture& fixture);

// maths.cpp
void check_maths(Fixture& fixture);
void check_complex(Fixture& fixture);
void check_float64(Fixture& fixture);

// memory.cpp
void check_transfers(Fixture& fixture);
void check_two_queues(Fixture& fixture);
void check_out_of_order(Fixture& fixture);

// indexing.cpp
void check_views(Fixture& fixture);
void check_gather(Fixture& fixture);
void check_scatter(Fixture& fixture);

// reductions.cpp
void check_reductions(Fixture& fixture);
void check_axis_reductions(Fixture& fixture);
void check_argmax(Fixture& fixture);
void check_matmul(Fixture& fixture);
void check_long_reductions(Fixture& fixture);

// scans.cpp
void check_scans(Fixture& fixture);
void check_axis_scans(Fixture& fixture);
void check_selection(Fixture& fixture);
void check_long_scans(Fixture& fixture);

// sorts.cpp
void check_sort(Fixture& fixture);
void check_argsort(Fixture& fixture);
void check_histogram(Fixture& fixture);
void check_long_sort(Fixture& fixture);

// random.cpp
void check_random(Fixture& fixture);

// user_kernels.cpp
void check_user_kernels(Fixture& fixture);

}  // namespace anycl::selftest
