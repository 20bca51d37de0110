// packbits() and unpackbits().
#include <algorithm>
#include <bit>

#include <anycl/array/bits.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>

#include "algorithms/arranging/resized_axis.hpp"
#include "array/axes.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"
#include "array/layout.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Sets each of `bytes` from `count` flags, which start at its element of `firsts`.
void pack_flags(const Array& bytes, const Array& firsts, std::int64_t stride, std::int64_t count,
                BitOrder order) {
    const DType flag = bits_of(firsts.dtype());
    const KernelSpec& spec = built_in_spec(CacheKey("pack bits", flag), [&](KernelSpec& made) {
        made.add(ParameterKind::address, Intent::in, "first", flag).value("stride", DType::int64);
        made.value("count", DType::int32).value("mirror", DType::int32).write("byte", DType::uint8);
        // A short byte reads its last flag again, since a load in a branch would be slower.
        made.declare(text::concat("typedef ", device_type(flag), " anycl_flag;\n")).body(R"(
            uint bits = 0;
            ANYCL_UNROLL
            for (int bit = 0; bit < 8; ++bit) {
                const anycl_flag flag = *(global anycl_flag*)(first + min(bit, count - 1) * stride);
                bits |= (uint)(flag != 0 && bit < count) << (bit ^ mirror);
            }
            byte = bits)");
        made.name = "anycl_packbits";
    });
    const std::int32_t mirror = order == BitOrder::big ? 7 : 0;
    launch_elementwise(spec, bytes.placement(), bytes.shape(),
                       {firsts, stride, static_cast<std::int32_t>(count), mirror, bytes});
}

/// Whether each eight flags along the axis are the bytes of one aligned word, from the lowest up.
bool are_words_of_flags(const Array& flags, std::size_t axis) {
    return std::endian::native == std::endian::little && flags.dtype().size() == 1 &&
           axis + 1 == flags.ndim() && flags.is_contiguous() && flags.offset() % 8 == 0;
}

/// Packs the bytes of each word into its lowest byte, by arithmetic that a CPU vectorises.
Array pack_words(const Array& words, BitOrder order) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    // The sum carries into a byte's top bit if any of the seven below it is set.
    const Array flags = ((((words & 0x7f * ones) + 0x7f * ones) | words) >> 7) & ones;
    // The product moves each flag to its own bit of the highest byte, and nothing else there.
    const std::uint64_t mover = order == BitOrder::big ? 0x8040201008040201 : 0x0102040810204080;
    return (flags * mover) >> 56;
}

/// Returns all eight bits of each byte.
Array unpack_whole_bytes(const Array& bytes, std::size_t axis, BitOrder order) {
    const Placement& placement = bytes.placement();
    const Array shifts = order == BitOrder::big ? arange(placement, 7, -1, -1, DType::uint8)
                                                : arange(placement, 0, 8, 1, DType::uint8);
    Shape along_new_axis = Shape::filled(bytes.ndim() - axis, 1);
    along_new_axis[0] = 8;
    Shape shape = bytes.shape();
    shape[axis] *= 8;
    const Array bits =
        (slice_along(bytes, axis + 1, NewAxis{}) >> shifts.reshape(along_new_axis)) & 1;
    return bits.reshape(shape);
}

}  // namespace

Array packbits(const ArrayArg& array, std::optional<std::int64_t> axis, BitOrder order) {
    if (!array.dtype().is_integer() && array.dtype() != DType::boolean) {
        refuse(ErrorKind::type, "packbits takes integers or booleans, but got ",
               array.dtype().name());
    }
    if (!axis || array.ndim() == 0) return packbits(array.ravel(), axis.value_or(0), order);
    const std::size_t along = checked_axis(*axis, array.ndim());
    const std::int64_t length = array.shape()[along];
    const std::int64_t whole = length / 8;
    Array bytes = empty_with_length(array, along, divide_up(length, 8), DType::uint8);
    const Array firsts = slice_along(array, along, Slice{.step = 8});
    const auto pack = [&](const Slice& part, std::int64_t count) {
        pack_flags(slice_along(bytes, along, part), slice_along(firsts, along, part),
                   array.strides()[along], count, order);
    };
    const Array flags = slice_along(array, along, Slice{0, 8 * whole});
    if (flags.size() > 0 && are_words_of_flags(flags, along)) {
        slice_along(bytes, along, Slice{0, whole})
            .assign(pack_words(flags.view(DType::uint64), order));
    } else {
        pack(Slice{0, whole}, 8);
    }
    pack(Slice{whole}, length % 8);
    return bytes;
}

Array unpackbits(const ArrayArg& bytes, const UnpackOptions& options) {
    if (bytes.dtype() != DType::uint8)
        refuse(ErrorKind::type, "unpackbits takes uint8, but got ", bytes.dtype().name());
    const Array rows = !options.axis || bytes.ndim() == 0 ? bytes.ravel() : Array(bytes);
    const std::size_t along = checked_axis(options.axis.value_or(0), rows.ndim());
    const std::int64_t available = 8 * rows.shape()[along];
    std::int64_t count = options.count.value_or(available);
    if (count < -available)
        refuse(ErrorKind::value, "the count ", count, " drops more than all ", available, " bits");
    if (count < 0) count += available;

    const Array needed =
        slice_along(rows, along, Slice{0, divide_up(std::min(count, available), 8)});
    const Array bits = unpack_whole_bytes(needed, along, options.order);
    if (bits.shape()[along] == count) return bits.contiguous(order_kept_from(rows));
    Array result = empty_with_length(rows, along, count, DType::uint8);
    const Slice unpacked{0, std::min(count, available)};
    slice_along(result, along, unpacked).assign(slice_along(bits, along, unpacked));
    slice_along(result, along, Slice{unpacked.stop}).assign(0);
    return result;
}

}  // namespace anycl
