// Sorting, and what is built on it.
#include "algorithms/sort/partition.hpp"
#include "algorithms/sort/sort_rows.hpp"
#include "arrays.hpp"
#include "bindings.hpp"

namespace anycl::python {
namespace {

using MaybeArray = const std::optional<Array>&;
using Positions = const List<std::int64_t>&;

nb::object wrap_or_none(const Array& array) { return array.storage() ? wrap(array) : nb::none(); }

/// Returns the sorted keys, followed by each of `others` in the order of the keys.
nb::list sort_together(const Array& keys, const List<Array>& others, std::int64_t key_bits) {
    for (const Array& other : others) {
        if (keys.ndim() != 1 || other.shape() != keys.shape())
            throw nb::value_error(
                "the arrays that are sorted together must be vectors of one size");
    }
    const Placement& placement = keys.placement();
    engine::SortArgs args{keys, Array(placement, keys.shape(), keys.dtype()), {}, {}, key_bits};
    const bool is_carried = others.size() == 1 && engine::can_carry(others[0].dtype());
    if (is_carried) {
        args.values = others[0];
        args.sorted_values = Array(placement, keys.shape(), others[0].dtype());
    } else if (!others.empty()) {
        const DType position = keys.size() >> 32 == 0 ? DType::uint32 : DType::uint64;
        args.sorted_values = Array(placement, keys.shape(), position);
    }
    engine::sort_rows(args);
    nb::list sorted;
    sorted.append(args.sorted_keys);
    for (const Array& other : others) {
        sorted.append(is_carried ? args.sorted_values
                                 : engine::permuted(other, args.sorted_values));
    }
    return sorted;
}

}  // namespace

void bind_array_sorting(nb::module_& module) {
    module.def("sort", [](const Array& array, std::int64_t axis) { return sort(array, axis); });
    module.def("argsort",
               [](const Array& array, std::int64_t axis) { return argsort(array, axis); });
    module.def("lexsort",
               [](const List<Array>& keys, std::int64_t axis) { return lexsort(keys, axis); });
    module.def("sort_together", sort_together);
    module.def("partition_array", [](const Array& array, Positions kth, std::int64_t axis) {
        return partition(array, kth, axis);
    });
    module.def("argpartition", [](const Array& array, Positions kth, std::int64_t axis) {
        return argpartition(array, kth, axis);
    });
    module.def("check_partition", [](const Array& array, Positions kth, std::int64_t axis) {
        engine::check_partition(array, kth, axis);
    });
    module.def("median", [](const Array& array, const std::optional<Axes>& axes, bool keep_dims) {
        return median(array, {axes, keep_dims});
    });
    module.def("searchsorted",
               [](const Array& array, const Array& values, bool is_right, MaybeArray sorter) {
                   const SearchSide side = is_right ? SearchSide::right : SearchSide::left;
                   return sorter ? searchsorted(array, values, side, *sorter)
                                 : searchsorted(array, values, side);
               });
    module.def("digitize", digitize);
    module.def("isin", isin);
    module.def("unique", [](const Array& array, bool index, bool inverse, bool counts,
                            bool equal_nan, std::optional<std::int64_t> axis) {
        const UniqueWith with{index, inverse, counts, equal_nan};
        const Unique found = axis ? unique(array, with, *axis) : unique(array, with);
        return nb::make_tuple(found.values, wrap_or_none(found.index), wrap_or_none(found.inverse),
                              wrap_or_none(found.counts));
    });
    module.def("bincount", bincount);
    module.def("histogram", [](const Array& array, const Array& edges, MaybeArray weights,
                               bool density) {
        return histogram(array, {.edges = edges, .weights = weights, .density = density}).counts;
    });
}

}  // namespace anycl::python
