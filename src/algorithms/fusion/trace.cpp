#include "algorithms/fusion/trace.hpp"

#include "algorithms/reduce/where_option.hpp"

namespace anycl {
namespace {

using namespace engine;
using StepKind = TraceStep::Kind;

/// Steps are scheduled and freed by recursion, so their depth has a limit.
constexpr int max_trace_depth = 2000;

Expr record(TraceStep step) {
    for (const auto& operand : step.operands) {
        if (!operand) continue;
        if (operand->kind == StepKind::reduce) {
            refuse(ErrorKind::type,
                   "a reduction must be the last step of a fused function; do the rest outside it");
        }
        step.depth = std::max(step.depth, operand->depth + 1);
    }
    if (step.depth > max_trace_depth)
        refuse(ErrorKind::value, "a fused function has at most ", max_trace_depth,
               " steps in a row");
    return Expr(std::make_shared<const TraceStep>(std::move(step)));
}

bool is_reduction(const Expr& expr) { return expr.step()->kind == StepKind::reduce; }

}  // namespace

Expr Expr::argument(std::size_t position) {
    return record({.kind = StepKind::argument, .position = position});
}

Expr Expr::constant(const Scalar& number) {
    return record({.kind = StepKind::constant, .constant = number});
}

Expr Expr::astype(DType dtype) const {
    return record({.kind = StepKind::astype, .operands = {step_}, .dtype = dtype});
}

Expr evaluate(Operation operation, std::span<const Expr> operands) {
    require_operand_count(operation, operands.size());
    TraceStep step{.kind = StepKind::apply, .operation = operation};
    for (const Expr& operand : operands) step.operands.push_back(operand.step());
    return record(std::move(step));
}

Expr where(const Expr& condition, const Expr& if_true, const Expr& if_false) {
    return record({StepKind::where, {condition.step(), if_true.step(), if_false.step()}});
}

Expr clip(const Expr& values, const Expr& lowest, const Expr& highest) {
    return record({StepKind::clip, {values.step(), lowest.step(), highest.step()}});
}

Expr clip(const Expr& values, const Expr& lowest, std::nullopt_t) {
    return record({StepKind::clip, {values.step(), lowest.step(), nullptr}});
}

Expr clip(const Expr& values, std::nullopt_t, const Expr& highest) {
    return record({StepKind::clip, {values.step(), nullptr, highest.step()}});
}

#define ANYCL_TRACED_REDUCTION(name)                            \
    Expr name(const Expr& expr, const ReduceOptions& options) { \
        return trace_reduction(ReduceOp::name, expr, options);  \
    }
ANYCL_TRACED_REDUCTION(sum)
ANYCL_TRACED_REDUCTION(prod)
ANYCL_TRACED_REDUCTION(min)
ANYCL_TRACED_REDUCTION(max)
ANYCL_TRACED_REDUCTION(argmin)
ANYCL_TRACED_REDUCTION(argmax)
ANYCL_TRACED_REDUCTION(any)
ANYCL_TRACED_REDUCTION(all)
ANYCL_TRACED_REDUCTION(mean)
#undef ANYCL_TRACED_REDUCTION

namespace engine {

Expr trace_reduction(ReduceOp op, const Expr& expr, const ReduceOptions& options) {
    refuse_where("a fused reduction", options);
    refuse_initial("a fused reduction", options);
    return record({.kind = StepKind::reduce,
                   .operands = {expr.step()},
                   .reduce_op = op,
                   .reduce_options = std::make_shared<const ReduceOptions>(options)});
}

Trace::Trace(std::vector<Expr> results, std::size_t arguments)
    : results_(std::move(results)), arguments_(arguments) {
    if (results_.empty()) refuse(ErrorKind::value, "a fused function must return something");
    if (results_.size() > 1 && std::ranges::any_of(results_, is_reduction))
        refuse(ErrorKind::value, "a reduction must be the only result of a fused function");
    Positions scheduled;
    for (const Expr& result : results_) {
        const auto& step = is_reduction(result) ? result.step()->operands[0] : result.step();
        outputs_.push_back(schedule(*step, scheduled));
    }
}

const TraceStep* Trace::reduction() const {
    return is_reduction(results_[0]) ? results_[0].step().get() : nullptr;
}

std::size_t Trace::schedule(const TraceStep& step, Positions& scheduled) {
    if (const auto found = scheduled.find(&step); found != scheduled.end()) return found->second;
    Call call{&step, {}};
    if (step.kind == StepKind::constant) call.operands[0] = position_of(step.constant);
    if (step.kind == StepKind::argument) {
        if (step.position >= arguments_) {
            refuse(ErrorKind::index, "the fused function takes ",
                   text::counted(arguments_, "argument"), ", but uses the one at position ",
                   step.position);
        }
        call.operands[0] = step.position;
    }
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
        if (step.operands[i]) call.operands[i] = schedule(*step.operands[i], scheduled);
    }
    calls_.push_back(call);
    return scheduled[&step] = calls_.size() - 1;
}

std::size_t Trace::position_of(const Scalar& constant) {
    const auto is_same = [&](const Scalar& known) {
        return known.is_weak() == constant.is_weak() && have_same_bits(known, constant);
    };
    const auto index =
        static_cast<std::size_t>(std::ranges::find_if(constants_, is_same) - constants_.begin());
    if (index == constants_.size()) constants_.push_back(constant);
    return arguments_ + index;
}

std::vector<ExprGraph::Value> Trace::replay(ExprGraph& graph) const {
    std::vector<ExprGraph::Value> values;
    values.reserve(calls_.size());
    const auto replay_call = [&](const Call& call) {
        const auto operand = [&](std::size_t i) {
            return call.operands[i] ? std::optional(values[*call.operands[i]]) : std::nullopt;
        };
        const TraceStep& step = *call.step;
        switch (step.kind) {
            case StepKind::apply:
                if (!call.operands[1]) return graph.apply(step.operation, {*operand(0)});
                return graph.apply(step.operation, {*operand(0), *operand(1)});
            case StepKind::astype: return graph.astype(*operand(0), step.dtype);
            case StepKind::where: return graph.where(*operand(0), *operand(1), *operand(2));
            case StepKind::clip: return graph.clip(*operand(0), operand(1), operand(2));
            default: return graph.operand(*call.operands[0]);
        }
    };
    for (const Call& call : calls_) values.push_back(replay_call(call));

    std::vector<ExprGraph::Value> results;
    for (const std::size_t output : outputs_) results.push_back(values[output]);
    return results;
}

}  // namespace engine
}  // namespace anycl
