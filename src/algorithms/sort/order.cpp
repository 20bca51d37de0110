// searchsorted() and unique(), which only compare the elements of a sorted array.
#include "algorithms/sort/order.hpp"

#include <anycl/array/creation.hpp>
#include <anycl/array/scans.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/sort/sort_rows.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace engine {
namespace {

constexpr std::string_view order_source =
#include "order.cl.inc"
    ;

/// Returns, for each element of a sorted vector, whether it differs from the one before.
Array run_starts(const Array& sorted, bool equal_nan) {
    const DType dtype = sorted.dtype();
    const KernelSpec& spec = built_in_spec(CacheKey("run starts", dtype), [&](KernelSpec& made) {
        made.add(ParameterKind::pointer, Intent::in, "sorted", dtype)
            .value("equal_nan", DType::int32);
        made.write("is_start", DType::boolean).name = "anycl_run_starts";
        declare_order(made, dtype).body(R"(
            const anycl_ordered last = sorted[max(i, 1L) - 1];
            is_start = i == 0 || (anycl_nan_class(last) ? !equal_nan : anycl_before(last, sorted[i]));
        )");
    });
    Array starts = scratch(sorted.placement(), sorted.size(), DType::boolean);
    const std::int32_t flag = equal_nan;
    launch_elementwise(spec, sorted.placement(), sorted.shape(), {sorted, flag, starts});
    return starts;
}

/// Returns, for each element, the index of the run of equal elements that it was sorted into.
Array run_of_each(const Array& starts, const Array& order) {
    const KernelSpec& spec = built_in_spec(CacheKey("run of each"), [](KernelSpec& made) {
        made.read("runs", DType::int64).read("origin", DType::int64);
        made.add(ParameterKind::pointer, Intent::out, "out", DType::int64).name =
            "anycl_run_of_each";
        made.body("out[origin] = runs - 1;");
    });
    Array runs(order.placement(), order.shape(), DType::int64);
    launch_elementwise(spec, order.placement(), order.shape(), {cumsum(starts), order, runs});
    return runs;
}

Array run_lengths(const Array& firsts, std::int64_t end) {
    const KernelSpec& spec = built_in_spec(CacheKey("run lengths"), [](KernelSpec& made) {
        made.add(ParameterKind::pointer, Intent::in, "firsts", DType::int64)
            .value("end", DType::int64);
        made.write("out", DType::int64).name = "anycl_run_lengths";
        made.body("out = (i + 1 < n ? firsts[i + 1] : end) - firsts[i];");
    });
    Array lengths(firsts.placement(), firsts.shape(), DType::int64);
    launch_elementwise(spec, firsts.placement(), firsts.shape(), {firsts, end, lengths});
    return lengths;
}

}  // namespace

void require_order(DType dtype) {
    if (dtype.kind() == Kind::record)
        refuse(ErrorKind::type, "vectors and structs have no order; use one of their fields");
}

KernelSpec& declare_order(KernelSpec& spec, DType dtype) {
    return spec.declare(
        text::concat("typedef ", device_type(dtype), " anycl_ordered;\n#define ANYCL_IS_COMPLEX ",
                     dtype.kind() == Kind::complex, "\n#define ANYCL_NUMBER(x) (",
                     converted("x", dtype, compute_type(dtype)), ")\n", order_source));
}

Array contiguous_as(const Array& array, DType dtype) {
    return array.dtype() == dtype ? array.contiguous() : array.astype(dtype, Order::c);
}

}  // namespace engine

Array searchsorted(const Array& sorted, const Array& values, SearchSide side) {
    using namespace engine;
    require_order(sorted.dtype());
    require_order(values.dtype());
    if (sorted.ndim() != 1) {
        refuse(ErrorKind::value, "only a vector can be searched, but the shape is ",
               sorted.shape().to_string());
    }
    const Placement& placement = placement_of(std::array<Operand, 2>{sorted, values});
    const DType dtype = stream_of(placement).device_state().demote_if_unsupported(
        promote(sorted.dtype(), values.dtype()));
    const KernelSpec& spec =
        built_in_spec(CacheKey("search", dtype, values.dtype(), side), [&](KernelSpec& made) {
            made.add(ParameterKind::pointer, Intent::in, "sorted", dtype)
                .value("count", DType::int64);
            made.read("value", values.dtype()).write("out", DType::int64).name =
                "anycl_searchsorted";
            declare_order(made, dtype)
                .body(text::concat("out = anycl_search(sorted, count, ",
                                   converted("value", values.dtype(), dtype), ", ",
                                   side == SearchSide::right, ");"));
        });
    const std::int64_t count = sorted.size();
    if (count == 0) return zeros(placement, values.shape(), DType::int64);
    Array positions(placement, values.shape(), DType::int64);
    launch_elementwise(
        spec, placement, values.shape(),
        {contiguous_as(sorted.with_placement(placement), dtype), count, values, positions});
    return positions;
}

Unique unique(const Array& array, const UniqueWith& with) {
    using namespace engine;
    const Array flat = array.reshape(array.size());
    const Array order = with.index || with.inverse ? argsort(flat) : Array();
    const Array sorted = order.storage() ? permuted(flat, order) : sort(flat);
    const Array starts = run_starts(sorted, with.equal_nan);
    const Array firsts = flatnonzero(starts);
    Unique result{permuted(sorted, firsts)};
    if (with.index) result.index = permuted(order, firsts);
    if (with.inverse) result.inverse = run_of_each(starts, order).reshape(array.shape());
    if (with.counts) result.counts = run_lengths(firsts, flat.size());
    return result;
}

}  // namespace anycl
