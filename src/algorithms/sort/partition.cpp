// Partitions. A sorted axis is partitioned at every position, so they sort.
#include "algorithms/sort/partition.hpp"

#include <anycl/array/sorting.hpp>
#include <anycl/array/statistics.hpp>

#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {

void engine::check_partition(const Array& array, const std::vector<std::int64_t>& kth,
                             std::int64_t axis) {
    const std::int64_t length = array.shape()[checked_axis(axis, array.ndim())];
    for (const std::int64_t position : kth) {
        if (array.size() == 0 || (position >= -length && position < length)) continue;
        refuse(ErrorKind::value, "kth ", position, " is out of bounds for an axis of length ",
               length);
    }
}

Array partition(const ArrayArg& array, const std::vector<std::int64_t>& kth, std::int64_t axis) {
    engine::check_partition(array, kth, axis);
    return sort(array, axis);
}

Array argpartition(const ArrayArg& array, const std::vector<std::int64_t>& kth, std::int64_t axis) {
    engine::check_partition(array, kth, axis);
    return argsort(array, axis);
}

}  // namespace anycl
