#include "algorithms/reduce/reductions.hpp"

#include "array/layout.hpp"

namespace anycl {
namespace engine {
namespace {

using text::concat;

constexpr std::string_view pick_source =
#include "reduce_pick.cl.inc"
    ;

constexpr const char* fold_names[] = {"sum",    "prod", "min", "max", "argmin",
                                      "argmax", "any",  "all", "mean"};

AxisSet axes_of(const Over& over, std::size_t ndim) {
    if (!over.axes) return all_axes;
    AxisSet set = 0;
    for (const std::int64_t axis : *over.axes) {
        // NumPy lets an array without dimensions be reduced along its first or last.
        if (ndim == 0 && (axis == 0 || axis == -1)) continue;
        const AxisSet bit = 1U << checked_axis(axis, ndim);
        if ((set & bit) != 0) refuse(Fault::value, "axis ", axis, " is named twice");
        set |= bit;
    }
    return set;
}

Operation combiner_of(Fold fold) {
    switch (fold) {
        case Fold::prod: return Operation::multiply;
        case Fold::min:
        case Fold::all: return Operation::minimum;
        case Fold::max:
        case Fold::any: return Operation::maximum;
        default: return Operation::add;
    }
}

std::string extreme_of(DType dtype, bool highest) {
    if (dtype.is_inexact()) return highest ? "INFINITY" : "-INFINITY";
    if (dtype == DType::boolean) return highest ? "1" : "0";
    if (dtype.kind() == Kind::natural) return highest ? "~0UL" : "0";
    return concat(highest ? "~" : "", "(1UL << ", 8 * dtype.size() - 1, ')');
}

/// A count need not fit the integers whose mean is taken.
DType divisor_type(DType total) { return total.is_inexact() ? total.part() : DType::int64; }

/// Reduces what `compute(Formula&, inputs)` gives, which `family` names.
template <typename Compute>
Array fold_formula(std::uint64_t family, const Folding& folding, std::span<const Operand> inputs,
                   const Over& over, double ddof, const Compute& compute) {
    std::uint64_t key = key_of("", family, folding.key());
    for (const Operand& input : inputs) key = key_of("", key, input.dtype());
    const Recipe& recipe = built_in(key, [&](Recipe& made) {
        Formula formula(made);
        std::vector<Formula::Value> values;
        for (const Operand& input : inputs) values.push_back(formula.input(input.dtype(), true));
        folding.describe(made, formula, compute(formula, values));
    });
    return folding.run(recipe, inputs, over, ddof);
}

Array fold_array(Fold fold, const Array& array, const Over& over) {
    const Folding folding(fold, array.dtype(), over.dtype, stream_of(array.home()).site());
    return fold_formula(0, folding, std::array{Operand(array)}, over, 0,
                        [](Formula&, const auto& values) { return values[0]; });
}

}  // namespace

Fold fold_named(std::string_view name) {
    const auto* found = std::ranges::find(fold_names, name);
    if (found == std::end(fold_names)) refuse(Fault::value, "there is no reduction '", name, '\'');
    return static_cast<Fold>(found - fold_names);
}

Folding::Folding(Fold fold, DType input, std::optional<DType> wanted, const Site& site)
    : fold_(fold), result_(wanted.value_or(input)) {
    if (input.kind() == Kind::record || result_.kind() == Kind::record)
        refuse(Fault::type, fold_names[static_cast<int>(fold)], " takes numbers, and no records");
    if (fold == Fold::any || fold == Fold::all) result_ = DType::boolean;
    if (!wanted && (fold == Fold::sum || fold == Fold::prod)) result_ = widened(input);
    if (!wanted && fold == Fold::mean && !input.is_inexact())
        result_ = site.affordable(DType::float64);
    site.require(result_);
    total_ = computed(finds_position() ? input : result_);
    if (finds_position()) result_ = DType::int64;
}

std::string Folding::neutral() const {
    const std::string cast = concat('(', device_type(total_), ')');
    if (fold_ == Fold::prod) return converted("1", DType::int32, total_);
    if (fold_ == Fold::sum || fold_ == Fold::mean) return cast + "(0)";
    const bool highest = fold_ == Fold::min || fold_ == Fold::argmin || fold_ == Fold::all;
    return concat(cast, '(', extreme_of(total_, highest), ')');
}

Reduction Folding::choice_of_position(Recipe& recipe, Formula& formula,
                                      const std::string& value) const {
    const std::string beats =
        formula.function(fold_ == Fold::argmin ? Operation::less : Operation::greater, total_);
    const std::string is_nan = formula.function(Operation::isnan, total_);
    recipe.declare(concat("#define ANYCL_VALUE ", device_type(total_),
                          "\n#define ANYCL_VALUE_SIZE ", total_.size(), "\n#define ANYCL_BEATS ",
                          beats, "\n#define ANYCL_IS_NAN ", is_nan, '\n', pick_source));
    return {"anycl_pick", concat("anycl_pick_of(", neutral(), ", LONG_MAX)"), "anycl_better(a, b)",
            concat("anycl_result = anycl_pick_of(", value, ", i)"), "result = a.at"};
}

void Folding::describe(Recipe& recipe, Formula& formula, const Formula::Value& value) const {
    // A float16 is rounded once on the way in, and once on the way out.
    const DType rounded = finds_position() ? total_ : result_;
    const std::string term = formula.convert(formula.convert(value, rounded), total_).name;
    Reduction reduction;
    if (finds_position()) {
        reduction = choice_of_position(recipe, formula, term);
    } else {
        std::string whole = "a";
        if (fold_ == Fold::mean) {
            recipe.value("divisor", divisor_type(total_));
            if (total_.is_inexact()) whole = "(a / divisor)";
            if (total_.is_integer()) whole = "(divisor ? a / divisor : 0)";
        }
        reduction = {device_type(total_), neutral(),
                     formula.function(combiner_of(fold_), total_) + "(a, b)",
                     "anycl_result = " + term, "result = " + converted(whole, total_, result_)};
    }
    reduction.map.insert(0, formula.statements());
    reduction.add_to(recipe.write("result", result_));
    recipe.name = concat("anycl_fold_", fold_names[static_cast<int>(fold_)]);
}

Array Folding::run(const Recipe& recipe, std::span<const Operand> inputs, const Over& over,
                   double ddof) const {
    const Shape shape = shape_of(inputs);
    const AxisSet axes = axes_of(over, shape.size());
    Shape kept;
    Shape dropped;
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const bool is_reduced = (axes >> axis & 1) != 0;
        kept.push_back(is_reduced ? 1 : shape[axis]);
        if (!is_reduced) dropped.push_back(shape[axis]);
        if (is_reduced) count *= shape[axis];
    }
    if (count == 0 && chooses())
        refuse(Fault::value, "there is no ", fold_names[static_cast<int>(fold_)],
               " of no elements");

    const Home& home = home_of(inputs);
    // Without dimensions, the result broadcasts as it is.
    Array result(home, dropped.empty() && !over.keep_dims ? dropped : kept, result_);
    SmallList<Binding, most_arguments> bindings;
    for (const Operand& input : inputs) bindings.push_back(input);
    Scalar divisor;
    if (fold_ == Fold::mean) {
        divisor = Scalar(std::max(static_cast<double>(count) - ddof, 0.0)).to(divisor_type(total_));
        bindings.push_back(divisor);
    }
    bindings.push_back(result);
    const std::int64_t total_size =
        finds_position() ? 2 * std::max<std::int64_t>(total_.size(), 8) : total_.size();
    reduce(recipe, home, bindings, {shape, axes, total_size, finds_position()});
    if (over.keep_dims || dropped.empty()) return result;
    return result.reshape(dropped);
}

}  // namespace engine

using engine::Fold;
using engine::fold_array;

Array sum(const Array& array, const Over& over) { return fold_array(Fold::sum, array, over); }
Array prod(const Array& array, const Over& over) { return fold_array(Fold::prod, array, over); }
Array min(const Array& array, const Over& over) { return fold_array(Fold::min, array, over); }
Array max(const Array& array, const Over& over) { return fold_array(Fold::max, array, over); }
Array argmin(const Array& array, const Over& over) { return fold_array(Fold::argmin, array, over); }
Array argmax(const Array& array, const Over& over) { return fold_array(Fold::argmax, array, over); }
Array any(const Array& array, const Over& over) { return fold_array(Fold::any, array, over); }
Array all(const Array& array, const Over& over) { return fold_array(Fold::all, array, over); }
Array mean(const Array& array, const Over& over) { return fold_array(Fold::mean, array, over); }

Array var(const Array& array, const Over& over, double ddof) {
    using namespace engine;
    // Two passes, as the difference of two large sums would cancel.
    const bool keeps_type = array.dtype().kind() == Kind::complex || !over.dtype;
    std::optional<DType> working = keeps_type ? std::nullopt : over.dtype;
    if (array.dtype() == DType::float16 && !working) working = DType::float32;
    const Array centre = mean(array, {over.axes, true, working});
    const DType dtype = centre.dtype();
    const Site& site = stream_of(array.home()).site();
    const Folding folding(Fold::mean, dtype.part(), dtype.part(), site);
    const auto squared_distance = [&](Formula& formula, const std::vector<Formula::Value>& values) {
        const auto apart = formula.apply(Operation::subtract, {dtype, dtype}, values);
        const auto mirrored = formula.apply(Operation::conjugate, {dtype, dtype}, {&apart, 1});
        return formula.apply(Operation::multiply, {dtype, dtype}, std::array{apart, mirrored});
    };
    Array result = fold_formula(name_of("var"), folding, std::array<Operand, 2>{array, centre},
                                over, ddof, squared_distance);
    const DType wanted =
        over.dtype.value_or(array.dtype() == DType::float16 ? array.dtype() : result.dtype());
    return wanted == result.dtype() ? result : result.astype(wanted);
}

Array stddev(const Array& array, const Over& over, double ddof) {
    if (array.dtype() != DType::float16 || over.dtype) return sqrt(var(array, over, ddof));
    return stddev(array, {over.axes, over.keep_dims, DType::float32}, ddof).astype(array.dtype());
}

Array sum_of_products(const Array& left, const Array& right, const Over& over,
                      bool conjugate_left) {
    using namespace engine;
    const std::array<Operand, 2> inputs{left, right};
    const Site& site = stream_of(home_of(inputs)).site();
    const DType dtype =
        over.dtype ? *over.dtype : site.affordable(promote(left.dtype(), right.dtype()));
    const Loop loop{computed(dtype), computed(dtype)};
    const bool conjugates = conjugate_left && dtype.kind() == Kind::complex;
    const auto product = [&](Formula& formula, std::vector<Formula::Value> values) {
        if (conjugates) values[0] = formula.apply(Operation::conjugate, loop, {values.data(), 1});
        return formula.apply(Operation::multiply, loop, values);
    };
    Array result =
        fold_formula(key_of("product", conjugates),
                     Folding(Fold::sum, loop.result, loop.result, site), inputs, over, 0, product);
    return dtype == result.dtype() ? result : result.astype(dtype);
}

}  // namespace anycl
