// How kernels reach the elements of their arrays: shifts, vectors, tiles and the order of axes.
#include <numeric>

#include "array/codegen/elementwise.hpp"
#include "fixture.hpp"

namespace anycl::test {
namespace {

using engine::KernelArg;

ANYCL_VARIANTS_OF(StridedAccess, WithSpecialKernels);

/// Returns a view whose elements hold their own positions in memory. The strides count elements.
Array view_of_positions(const Queue& queue, const Shape& shape, Dims strides, int first = 0) {
    std::int64_t count = first + 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        count += (shape[axis] - 1) * strides[axis];
        strides[axis] *= 4;
    }
    std::vector<int> positions(static_cast<std::size_t>(count));
    std::iota(positions.begin(), positions.end(), 0);
    return to_device(queue, positions)[{Slice{first, count}}].as_strided(shape, strides);
}

std::vector<int> shifted_on_host(const Array& array, const Dims& shifts) {
    const std::vector<int> elements = array.to_vector<int>();
    std::vector<int> shifted;
    for (std::int64_t index = 0; index < array.size(); ++index) {
        std::int64_t source = 0;
        std::int64_t step = 1;
        for (std::size_t axis = shifts.size(); axis-- > 0; step *= array.shape()[axis])
            source += (index / step + shifts[axis]) % array.shape()[axis] * step;
        shifted.push_back(elements[static_cast<std::size_t>(source)]);
    }
    return shifted;
}

const engine::KernelSpec& copy_of_two() {
    return engine::built_in_spec(engine::CacheKey("copy of two"), [](engine::KernelSpec& spec) {
        spec.read("x", DType::int32).read("y", DType::int32);
        spec.write("from_x", DType::int32).write("from_y", DType::int32);
        spec.body("from_x = x; from_y = y;");
        spec.is_expression = spec.is_vectorizable = true;
    });
}

TEST_P(StridedAccess, ShiftsEachArrayOnItsOwn) {
    const Array x = view_of_positions(queue, {3, 5, 8}, {40, 8, 1});
    const std::pair<Dims, Dims> cases[] = {{{0, 0, 0}, {0, 0, 0}},
                                           {{1, 0, 0}, {2, 0, 0}},
                                           {{0, 0, 1}, {0, 0, 7}},
                                           {{2, 0, 4}, {1, 0, 0}},
                                           {{2, 4, 3}, {1, 1, 5}}};
    for (const auto& [first, second] : cases) {
        const Array from_x = empty_like(x);
        const Array from_y = empty_like(x);
        KernelArg args[] = {x, x, from_x, from_y};
        args[0].shifts = &first;
        args[1].shifts = &second;
        engine::launch_elementwise(copy_of_two(), x.placement(), x.shape(), args);
        EXPECT_EQ(from_x.to_vector<int>(), shifted_on_host(x, first));
        EXPECT_EQ(from_y.to_vector<int>(), shifted_on_host(x, second));
    }
}

TEST_P(StridedAccess, ShiftsBroadcastAndTransposedArrays) {
    const Array row = view_of_positions(queue, 70, 1);
    const Array transposed = view_of_positions(queue, {37, 70}, {1, 37});
    const Array from_row = zeros(queue, {37, 70}, DType::int32);
    const Array from_transposed = empty_like(from_row);
    const Dims row_shift = 69;
    const Dims shifts{5, 33};
    KernelArg args[] = {row, transposed, from_row, from_transposed};
    args[0].shifts = &row_shift;
    args[1].shifts = &shifts;
    engine::launch_elementwise(copy_of_two(), row.placement(), from_row.shape(), args);
    EXPECT_EQ(from_row.to_vector<int>(), shifted_on_host(row.broadcast_to({37, 70}), {0, 69}));
    EXPECT_EQ(from_transposed.to_vector<int>(), shifted_on_host(transposed, shifts));
}

/// Copies both inputs, the first of them shifted if `shifts` is not empty.
void expect_copies(const Array& x, const Dims& shifts, const Array& y, const Array& from_x,
                   const Array& from_y) {
    const Shape& shape = from_y.shape();
    const std::vector<int> expected_x = shifted_on_host(
        x.broadcast_to(shape), shifts.empty() ? Dims::filled(shape.size(), 0) : shifts);
    const std::vector<int> expected_y = y.broadcast_to(shape).to_vector<int>();
    KernelArg args[] = {x, y, from_x, from_y};
    if (!shifts.empty()) args[0].shifts = &shifts;
    engine::launch_elementwise(copy_of_two(), x.placement(), shape, args);
    EXPECT_EQ(from_x.to_vector<int>(), expected_x);
    EXPECT_EQ(from_y.to_vector<int>(), expected_y);
}

TEST_P(StridedAccess, TransposesInputsAndOutputsInTiles) {
    // The tiles' rows are the first axis, and the last tiles are partial along both sides.
    const Shape shape{43, 2, 301};
    const Array x = view_of_positions(queue, shape, {602, 301, 1});
    const Array y = view_of_positions(queue, shape, {1, 43, 86});
    expect_copies(x, {}, y, empty_like(y), empty_like(x));
    expect_copies(y, {40, 1, 7}, view_of_positions(queue, shape, {2, 90, 180}), empty_like(x),
                  empty_like(x));
    // Each output is the other input.
    expect_copies(x, {}, y, y, x);
}

TEST_P(StridedAccess, TakesManyShortRowsAtOnce) {
    const Shape shape{3, 2001, 3};
    const Array x = view_of_positions(queue, shape, {6003, 3, 1});
    const Array with_gaps = view_of_positions(queue, shape, {8008, 4, 1});
    // This array keeps its tile within a plane, and the next one never does.
    expect_copies(view_of_positions(queue, {3, 1, 3}, {3, 3, 1}), {}, x, with_gaps, empty_like(x));
    expect_copies(view_of_positions(queue, {2001, 1}, {1, 1}), {}, x, with_gaps, empty_like(x));
    expect_copies(x, {1, 2000, 2}, view_of_positions(queue, 3, 1), empty_like(x), empty_like(x));
}

TEST_P(StridedAccess, TakesLongMisalignedRows) {
    // So many elements count as a large launch.
    const Shape shape{engine::stream_of(Placement(queue)).traits().compute_units * 4 + 3, 2043};
    const Array x = view_of_positions(queue, shape, {2045, 1}, 1);
    const Array y = view_of_positions(queue, shape, {2047, 1}, 2);
    expect_copies(x, {}, y, view_of_positions(queue, shape, {2049, 1}), empty_like(x));
    // Only the outputs have aligned vectors, and the last vector is partial.
    expect_copies(x, {4, 1500}, y, empty_like(x), empty_like(x));
}

TEST_P(StridedAccess, LoadsVectorsOfAnyWidthFromAnyLayout) {
    constexpr std::string_view algorithm = R"(
        kernel void ANYCL_NAME(ANYCL_PARAMETERS) {
            ANYCL_BEGIN;
            const anycl_index first = get_global_id(0) * ANYCL_VECTOR_WIDTH;
            anycl_values each[ANYCL_VECTOR_WIDTH];
            anycl_load_vectors(each, values, origin, &indexer, 0, first);
            for (int k = 0; k < ANYCL_VECTOR_WIDTH; ++k) {
                each[k].member2 = each[k].member0;
                each[k].member3 = each[k].member1;
            }
            anycl_store_vectors(each, origin, &indexer, 0, first);
        })";
    // Vectors cross the rows of three elements, and not those of sixteen.
    for (const std::int64_t columns : {3, 16}) {
        const Array x = view_of_positions(queue, {8, columns}, {columns, 1});
        const Array y = view_of_positions(queue, {8, columns}, {20, 1}, 1);
        const Array from_x = empty_like(x);
        const Array from_y = view_of_positions(queue, {8, columns}, {40, 2});
        const Dims shifts{3, 2};
        KernelArg args[] = {x, y, from_x, from_y};
        args[1].shifts = &shifts;
        engine::StridedIndexer indexer(copy_of_two(), args, x.size());
        indexer.classify(indexer.add_axes(x.shape()) - 1, false);
        indexer.set_vector_width(8);
        const engine::Stream& stream = engine::stream_of(x.placement());
        const auto compiled =
            stream.device_state().program(engine::CacheKey("vectors", indexer.layout_key()), [&] {
                return source_of(copy_of_two(), stream.traits(), indexer.defines(), algorithm);
            });
        indexer.launch(stream, compiled->kernels[0], columns, 1);
        EXPECT_EQ(from_x.to_vector<int>(), x.to_vector<int>());
        EXPECT_EQ(from_y.to_vector<int>(), shifted_on_host(y, shifts));
    }
}

TEST(StridedIndexer, OrdersAxesByTheGivenStrides) {
    const Array x = view_of_positions(queue_with_variant("cpu"), {3, 5}, {5, 1});
    const KernelArg args[] = {x, x, x, x};
    const Dims fortran_order{4, 12};
    engine::StridedIndexer indexer(copy_of_two(), args, x.size());
    indexer.order_axes_by(fortran_order);
    ASSERT_EQ(indexer.add_axes(x.shape()), 2);
    EXPECT_EQ(indexer.size(1), 3);
    EXPECT_EQ(indexer.spacing(0), 12);
    EXPECT_EQ(indexer.spacing(1), 4);
}

}  // namespace
}  // namespace anycl::test
