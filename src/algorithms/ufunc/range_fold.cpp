#include "algorithms/ufunc/range_fold.hpp"

#include <anycl/array/manipulation.hpp>

#include "algorithms/reduce/deferred_reduction.hpp"
#include "text/strings.hpp"

namespace anycl::engine {
namespace {

constexpr std::string_view range_fold_source =
#include "range_fold.cl.inc"
    ;

constexpr std::int64_t fold_fan_in = 32;
/// This is about the most steps that a range takes through the tree.
constexpr std::int64_t steps_through_tree = 8 * fold_fan_in;

/// Returns the levels of the tree above the terms, concatenated. A level omits an incomplete last
/// node, and there is none that only a range longer than `longest` would reach.
Array tree_above(const Array& terms, ReduceOp op, DType dtype, std::int64_t longest) {
    std::vector<Array> levels;
    for (Array level = terms; longest >= 2 * fold_fan_in; longest /= fold_fan_in) {
        Shape shape = level.shape();
        Strides strides = level.strides();
        shape[0] /= fold_fan_in;
        shape.insert(1, fold_fan_in);
        strides.insert(0, fold_fan_in * strides[0]);
        const Array blocks = level.as_strided(shape, strides);
        level = reduce_array(op, blocks, {.axes = 1, .dtype = dtype});
        levels.push_back(level);
    }
    if (levels.empty()) return terms;
    return levels.size() == 1 ? levels[0] : concatenate(levels);
}

}  // namespace

RangeFold::RangeFold(const FoldStep& step, bool reorders, const Array& terms, std::int64_t longest)
    : step_(step), has_tree_(reorders), terms_(terms), nodes_(terms) {
    if (!reorders) {
        require_fold_length(terms.placement(), step, longest);
        return;
    }
    step_ = FoldStep::in_type(step.operation, compute_type(step.loop.operand), step.term);
    nodes_ =
        tree_above(terms, reduce_op_for(step.operation, step_.total).value(), step_.total, longest);
}

CacheKey RangeFold::key(const char* family) const {
    CacheKey key = step_.key(family);
    key.append(has_tree_);
    return key;
}

void RangeFold::add_to(KernelSpec& spec, std::string_view body) const {
    spec.add(ParameterKind::address, Intent::in, "terms", step_.term);
    spec.value("term_stride", DType::int64).value("count", DType::int64);
    spec.add(ParameterKind::address, Intent::in, "nodes", step_.total);
    spec.value("node_stride", DType::int64);
    step_.declare(spec, "anycl_fold_term");
    if (has_tree_)
        FoldStep::in_type(step_.operation, step_.total, step_.total)
            .declare(spec, "anycl_fold_node");
    spec.declare(text::concat("typedef ", device_type(step_.total), " anycl_folded;\ntypedef ",
                              device_type(step_.term), " anycl_unfolded;\n#define ANYCL_FAN_IN ",
                              fold_fan_in, "\n#define ANYCL_FOLDS_BY_TREE ", has_tree_, '\n',
                              range_fold_source));
    spec.body(text::concat(
        "const anycl_line line = {terms, term_stride, count, nodes, node_stride};\n", body));
    spec.cost = has_tree_ ? step_.iterations_of(steps_through_tree) : cost_of_long_fold;
}

void RangeFold::launch(const KernelSpec& spec, const Shape& shape,
                       std::initializer_list<KernelArg> others) const {
    const Array first_terms = terms_.slice(Slice{0, 1});
    const Array first_nodes = nodes_.slice(Slice{0, 1});
    const std::int64_t term_stride = terms_.strides()[0];
    const std::int64_t count = terms_.shape()[0];
    const std::int64_t node_stride = nodes_.strides()[0];
    std::vector<KernelArg> args{first_terms, term_stride, count, first_nodes, node_stride};
    args.insert(args.end(), others);
    launch_elementwise(spec, terms_.placement(), shape, args);
}

}  // namespace anycl::engine
