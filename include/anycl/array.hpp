// Arrays on a device, with NumPy's answers.
#pragma once

#include <anycl/array/array.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/creation_like.hpp>
#include <anycl/array/custom.hpp>
#include <anycl/array/fuse.hpp>
#include <anycl/array/indexing.hpp>
#include <anycl/array/linear_algebra.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/math_functions.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/printing.hpp>
#include <anycl/array/random.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/scan_kernel.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/shapes.hpp>
#include <anycl/array/sorting.hpp>
#include <anycl/array/typed.hpp>
#include <anycl/array/typed_functions.hpp>
