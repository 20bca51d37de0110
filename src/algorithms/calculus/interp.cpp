// The host code for interp.cl.
#include <cmath>

#include <anycl/array/calculus.hpp>
#include <anycl/array/creation.hpp>
#include <anycl/array/manipulation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/sort/binning.hpp"
#include "algorithms/sort/order.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "array/codegen/elementwise.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

constexpr std::string_view interp_source =
#include "interp.cl.inc"
    ;

/// Holds contiguous vectors of one length. The coordinates have the type of the values' parts.
struct SampleTable {
    Array coordinates;
    Array values;
};

SampleTable checked_table(const Array& xp, const Array& fp, const Placement& placement) {
    require_real(xp, "the coordinates `xp`");
    require_order(fp.dtype());
    if (xp.ndim() != 1 || fp.shape() != xp.shape() || xp.size() == 0) {
        refuse(ErrorKind::value, "`xp` and `fp` must be vectors of one length, and not empty, but ",
               "have the shapes ", xp.shape().to_string(), " and ", fp.shape().to_string());
    }
    const DType dtype =
        device_state_of(placement).demote_if_unsupported(promote(fp.dtype(), DType::float64));
    return {contiguous_as(xp.with_placement(placement), dtype.part()),
            contiguous_as(fp.with_placement(placement), dtype)};
}

/// Sorts the table within one period, and adds the nearest sample of each neighbouring period.
SampleTable periodic_table(const SampleTable& table, double period) {
    const Array wrapped = table.coordinates % period;
    const Array order = argsort(wrapped);
    const Array xp = permuted(wrapped, order);
    const Array fp = permuted(table.values, order);
    return {concatenate({xp.slice(Slice{-1}) - period, xp, xp.slice(Slice{0, 1}) + period}),
            concatenate({fp.slice(Slice{-1}), fp, fp.slice(Slice{0, 1})})};
}

/// Returns the result beyond one end of the table, as a 0-d array.
Array value_beyond(const SampleTable& table, std::int64_t end,
                   const std::optional<Operand>& given) {
    if (!given) return table.values.slice(end);
    const DType dtype = table.values.dtype();
    if (!can_store(given->dtype(), dtype) || (given->array() && given->array()->ndim() != 0))
        refuse(ErrorKind::type, "`left` and `right` must be single numbers that fit ",
               dtype.name());
    Array value(table.values.placement(), {}, dtype);
    value.assign(*given);
    return value;
}

Array interpolate_in(const SampleTable& table, const Array& x, const InterpOptions& options) {
    const DType dtype = table.values.dtype();
    const DType real = dtype.part();
    const KernelSpec& spec =
        built_in_spec(CacheKey("interp", x.dtype(), dtype), [&](KernelSpec& made) {
            made.add(ParameterKind::pointer, Intent::in, "xp", real);
            for (const char* name : {"fp", "left", "right"})
                made.add(ParameterKind::pointer, Intent::in, name, dtype);
            made.value("last", DType::int64).read("x", x.dtype()).write("out", dtype);
            made.name = "anycl_interp";
            made.cost = cost_of_function;
            declare_order(made, real)
                .declare(text::concat("typedef ", device_type(dtype),
                                      " anycl_sample;\n#define ANYCL_HAS_COMPLEX_SAMPLES ",
                                      dtype != real, '\n', interp_source))
                .body(text::concat("out = anycl_interpolate(", converted("x", x.dtype(), real),
                                   ", xp, fp, last, *left, *right);"));
        });
    const std::int64_t last = table.values.size() - 1;
    Array result(table.values.placement(), x.shape(), dtype);
    launch_elementwise(spec, result.placement(), x.shape(),
                       {table.coordinates, table.values, value_beyond(table, 0, options.left),
                        value_beyond(table, last, options.right), last, x, result});
    return result;
}

}  // namespace

Array interp(const ArrayArg& x, const Array& xp, const Array& fp, const InterpOptions& options) {
    require_real(x, "the coordinates `x`");
    const SampleTable table =
        checked_table(xp, fp, placement_of(std::array<Operand, 3>{x, xp, fp}));
    if (!options.period) return interpolate_in(table, x, options);
    const double period = std::abs(*options.period);
    if (period == 0) refuse(ErrorKind::value, "the period must not be zero");
    return interpolate_in(periodic_table(table, period),
                          cast_if_needed(x, table.coordinates.dtype()) % period, {});
}

}  // namespace anycl
