#include "algorithms/ufunc/sorted_updates.hpp"

#include <bit>

#include <anycl/array/creation.hpp>
#include <anycl/array/operations.hpp>
#include <anycl/array/reductions.hpp>
#include <anycl/array/sorting.hpp>

#include "algorithms/sort/sort_rows.hpp"
#include "algorithms/ufunc/range_fold.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

/// A work-item folds up to this many terms one by one, which is quicker than building a tree.
constexpr std::int64_t max_updates_in_turn = 256;

/// The updates in the order of their keys. The sort is stable.
struct SortedUpdates {
    Array keys;
    Array terms;
    /// Unless this is null, the terms have not moved, and it holds their positions.
    Array order = {};

    Array moved_terms() const { return order.storage() ? terms[order] : terms; }
};

SortedUpdates sorted_by_row(const Array& keys, const Array& terms, std::int64_t rows) {
    const Placement& placement = keys.placement();
    SortArgs args{.keys = keys,
                  .sorted_keys = scratch(placement, keys.size(), keys.dtype()),
                  .key_bits = static_cast<std::int64_t>(
                      std::bit_width(static_cast<std::uint64_t>(rows - 1) | 1))};
    const bool are_terms_alike = terms.strides()[0] == 0;
    const bool carries_terms =
        !are_terms_alike && terms.shape()[1] == 1 && can_carry(terms.dtype());
    if (carries_terms) args.values = terms.ravel();
    if (!are_terms_alike) {
        args.sorted_values =
            scratch(placement, keys.size(), carries_terms ? terms.dtype() : DType::int64);
    }
    sort_rows(args);
    if (carries_terms) return {args.sorted_keys, args.sorted_values.reshape(terms.shape())};
    return {args.sorted_keys, terms, args.sorted_values};
}

/// Each element of the matrix takes the updates from its row's `firsts` to its `ends` in turn.
void fold_short_ranges(const FoldStep& step, const Array& matrix, const SortedUpdates& sorted,
                       const Array& firsts, const Array& ends) {
    const bool has_order = sorted.order.storage() != nullptr;
    CacheKey key = step.key("fold short ranges");
    key.append(has_order);
    const KernelSpec& spec = built_in_spec(key, [&](KernelSpec& made) {
        made.add(ParameterKind::address, Intent::in, "terms", step.term);
        made.value("term_stride", DType::int64);
        made.add(ParameterKind::pointer, Intent::in, "order", DType::int64);
        made.read("first", DType::int64).read("end", DType::int64);
        made.add(ParameterKind::element, Intent::in_out, "total", step.total);
        step.declare(made, "anycl_fold_term");
        const std::string term = element_at(
            "terms", has_order ? "order[k] * term_stride" : "k * term_stride", step.term);
        made.body(text::concat("for (long k = first; k < end; ++k) total = anycl_fold_term(total, ",
                               term, ')'));
        made.name = step.kernel_name("short_ranges");
        made.cost = step.iterations_of(max_updates_in_turn);
    });
    launch_elementwise(spec, matrix.placement(), matrix.shape(),
                       {sorted.terms.slice(Slice{0, 1}), sorted.terms.strides()[0],
                        has_order ? sorted.order : firsts, firsts.reshape({-1, 1}),
                        ends.reshape({-1, 1}), matrix});
}

/// The first update of each row finds its last by doubling and then halving its steps.
constexpr std::string_view find_updates_of_row = R"(
    const long first = (global anycl_key*)key_address - (global anycl_key*)keys;
    if (first > 0 && keys[first - 1] == key) return;
    long last = first, step = 1;
    for (; last + step < count && keys[last + step] == key; step *= 2) last += step;
    for (step /= 2; step > 0; step /= 2) {
        if (last + step < count && keys[last + step] == key) last += step;
    }
)";

void fold_any_ranges(const FoldStep& step, bool reorders, const Array& matrix,
                     const SortedUpdates& sorted) {
    const Array& keys = sorted.keys;
    const RangeFold fold(step, reorders, sorted.moved_terms(), keys.size());
    CacheKey key = fold.key("update by sorting");
    key.append(step.total, keys.dtype());
    const KernelSpec& spec = built_in_spec(key, [&](KernelSpec& made) {
        const std::string element = element_at("matrix", "key * row_stride", step.total);
        fold.add_to(
            made, text::concat(find_updates_of_row, "anycl_folded total = ",
                               converted(element, step.total, fold.total_type()),
                               ";\ntotal = anycl_fold_range(total, &line, first, last + 1);\n",
                               element, " = ", converted("total", fold.total_type(), step.total)));
        made.declare(text::concat("typedef ", device_type(keys.dtype()), " anycl_key;\n"));
        made.add(ParameterKind::pointer, Intent::in, "keys", keys.dtype());
        made.add(ParameterKind::address, Intent::in, "key_address", keys.dtype());
        made.read("key", keys.dtype());
        made.add(ParameterKind::address, Intent::in_out, "matrix", step.total);
        made.value("row_stride", DType::int64).name = fold.kernel_name("at_sorted");
    });
    const Array column = keys.reshape({-1, 1});
    fold.launch(spec, sorted.terms.shape(),
                {keys, column, column, matrix.slice(Slice{0, 1}), matrix.strides()[0]});
}

}  // namespace

void update_by_sorting(const FoldStep& step, bool reorders, const Array& matrix, const Array& keys,
                       const Array& terms) {
    const std::int64_t rows = matrix.shape()[0];
    const SortedUpdates sorted = sorted_by_row(keys, terms, rows);
    // A work-item for each element pays only if most rows are updated.
    if (reorders && rows <= keys.size() && keys.size() <= rows * max_updates_in_turn) {
        const Array bounds =
            searchsorted(sorted.keys, arange(keys.placement(), 0, rows + 1, 1, keys.dtype()));
        const Array firsts = bounds[Slice{0, -1}];
        const Array ends = bounds[Slice{1}];
        if (max(ends - firsts).item().as<std::int64_t>() <= max_updates_in_turn) {
            fold_short_ranges(step, matrix, sorted, firsts, ends);
            return;
        }
    }
    fold_any_ranges(step, reorders, matrix, sorted);
}

}  // namespace anycl::engine
