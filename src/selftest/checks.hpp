// The checks. Most use numbers whose sums and products are exact, so that neither the order of the
// operations nor the device's rounding can change the answer.
#pragma once

#include "selftest/bench.hpp"

namespace anycl::selftest {

// elementwise.cpp
void check_arithmetic(Bench& bench);
void check_comparisons(Bench& bench);
void check_casts(Bench& bench);
void check_integers(Bench& bench);
void check_float16(Bench& bench);
void check_non_finite(Bench& bench);
void check_denormals(Bench& bench);

// maths.cpp
void check_maths(Bench& bench);
void check_complex(Bench& bench);
void check_float64(Bench& bench);

// memory.cpp
void check_transfers(Bench& bench);
void check_two_queues(Bench& bench);
void check_out_of_order(Bench& bench);

// indexing.cpp
void check_views(Bench& bench);
void check_gather(Bench& bench);
void check_scatter(Bench& bench);

// reductions.cpp
void check_reductions(Bench& bench);
void check_axis_reductions(Bench& bench);
void check_argmax(Bench& bench);
void check_matmul(Bench& bench);
void check_long_reductions(Bench& bench);

// scans.cpp
void check_scans(Bench& bench);
void check_axis_scans(Bench& bench);
void check_selection(Bench& bench);
void check_long_scans(Bench& bench);

// sorts.cpp
void check_sort(Bench& bench);
void check_argsort(Bench& bench);
void check_histogram(Bench& bench);
void check_long_sort(Bench& bench);

// random.cpp
void check_random(Bench& bench);

// user_kernels.cpp
void check_user_kernels(Bench& bench);

}  // namespace anycl::selftest
