// Conversions between positions along each axis and positions in the flattened array.
#include <limits>

#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>

#include "algorithms/indexing/take.hpp"
#include "array/errors.hpp"
#include "array/types.hpp"

namespace anycl {
namespace {

using namespace engine;

using Lengths = std::span<const std::int64_t>;

std::string shape_text(Lengths shape) {
    std::vector<std::string> numbers;
    for (const std::int64_t length : shape) numbers.push_back(std::to_string(length));
    return text::concat('(', text::join(numbers, ", "), shape.size() == 1 ? ",)" : ")");
}

/// Returns the number of elements. No array of the shape need exist, so any int64 is allowed.
std::int64_t count_elements(Lengths shape) {
    std::int64_t count = 1;
    for (const std::int64_t length : shape) {
        if (length < 0)
            refuse(ErrorKind::value, "the shape ", shape_text(shape), " has a negative size");
        if (length > 0 && count > std::numeric_limits<std::int64_t>::max() / length) {
            refuse(ErrorKind::value, "the shape ", shape_text(shape),
                   " has more elements than an int64 can count");
        }
        count *= length;
    }
    return count;
}

Array as_int64_positions(const Array& positions) {
    if (!can_store(positions.dtype(), DType::int64))
        refuse(ErrorKind::type, "indices must be integers, but got ", positions.dtype().name());
    return positions.dtype() == DType::int64 ? positions : positions.astype(DType::int64);
}

void require_below(const Array& positions, std::int64_t limit, Lengths shape) {
    if (any((positions < 0) | (positions >= limit)).item().as<bool>())
        refuse(ErrorKind::value, "an index is out of bounds for the shape ", shape_text(shape));
}

}  // namespace

std::vector<Array> unravel_index(const ArrayArg& flat, std::span<const std::int64_t> shape,
                                 Order order) {
    const std::int64_t count = count_elements(shape);
    Array rest = as_int64_positions(flat);
    if (shape.empty() && flat.ndim() > 0)
        refuse(ErrorKind::value, "the shape () has only one index, but got an array of them");
    require_below(rest, count, shape);
    std::vector<Array> positions(shape.size());
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t axis = order == Order::c ? shape.size() - 1 - i : i;
        positions[axis] = rest % shape[axis];
        if (i + 1 < shape.size()) rest = floor_divide(rest, shape[axis]);
    }
    return positions;
}

Array ravel_multi_index(const ArrayListArg& positions, std::span<const std::int64_t> shape,
                        const std::vector<IndexMode>& modes, Order order) {
    count_elements(shape);
    if (shape.empty() || positions.size() != shape.size()) {
        refuse(ErrorKind::value, "there must be one array of indices for each axis of the shape ",
               shape_text(shape), ", and at least one, but got ", positions.size());
    }
    if (modes.size() != 1 && modes.size() != shape.size()) {
        refuse(ErrorKind::value, "there must be one mode, or one for each axis of the shape ",
               shape_text(shape), ", but got ", modes.size());
    }
    Array flat;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t axis = order == Order::c ? i : shape.size() - 1 - i;
        const IndexMode mode = modes[axis % modes.size()];
        const Array position =
            apply_index_mode(as_int64_positions(positions[axis]), shape[axis], mode);
        if (mode == IndexMode::raise) require_below(position, shape[axis], shape);
        flat = i == 0 ? position : flat * shape[axis] + position;
    }
    return flat.storage() == positions[0].storage() ? flat.copy() : flat;
}

}  // namespace anycl
