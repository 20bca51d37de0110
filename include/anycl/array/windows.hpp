// The windows by which a signal is tapered before its spectrum is taken.
//
// Each is a vector of `points` float64 numbers, symmetric about its middle. As in NumPy, one point
// gives a 1, and `points` need not be whole.
#pragma once

#include <anycl/array/array.hpp>

namespace anycl {

/// Returns a triangle whose ends are zero.
Array bartlett(const Placement& placement, double points);
/// Returns a raised cosine whose ends are zero.
Array hanning(const Placement& placement, double points);
/// Returns a raised cosine whose ends are 0.08, which cancels the first side lobe.
Array hamming(const Placement& placement, double points);
/// Returns a sum of three cosines, whose side lobes are lower still.
Array blackman(const Placement& placement, double points);
/// Returns a window made of the Bessel function I0. A larger `beta` makes it narrower.
Array kaiser(const Placement& placement, double points, double beta);

}  // namespace anycl
