#include "array/deferred/fusion_plan.hpp"

#include <algorithm>

#include "array/deferred/index_map.hpp"

namespace anycl::engine {
namespace {

using Role = FusionPlan::Value::Role;

/// Larger kernels take long to build and run out of registers, and save little traffic.
constexpr std::int64_t max_fused_nodes = 256;
constexpr std::int64_t max_fused_cost = 384;
constexpr std::int64_t max_fused_arrays = 20;
constexpr std::int64_t max_fused_scalars = 64;
/// A kernel's prerequisites are all in memory at once, where separate kernels would take turns.
constexpr std::int64_t max_large_prerequisites = 4;
/// So are the values that it stores for other kernels, such as each state of a loop.
constexpr std::int64_t max_large_temporaries = 1;
/// A function under fuse() has asked for one kernel, and gets it up to this size.
constexpr std::int64_t max_requested_nodes = 8192;
/// The rest is for the indexer, and for what a reduction adds.
constexpr std::int64_t max_args = max_kernel_args - 12;

/// A launch takes about as long as this many additions, so less work than that may be repeated.
constexpr std::int64_t cost_of_launch = 1 << 15;
/// Storing and loading an element takes about as long as this many additions.
constexpr std::int64_t cost_of_round_trip = 12;

/// What it takes to compute an op's elements once more.
class Recomputation {
public:
    explicit Recomputation(const PendingOp& op) : result_bytes_(op.result->size()) { add(op); }

    /// Whether it is quick, and reads at most `reads` times as many bytes as the result has.
    bool is_cheap(std::int64_t reads) const {
        if (cost_ > cost_of_round_trip || bytes_ > reads * result_bytes_) return false;
        // What comes from far smaller arrays, as an outer difference does, is never worth storing.
        return 4 * bytes_ <= result_bytes_ || !is_state_;
    }

private:
    void add(const PendingOp& op) {
        cost_ += std::max<std::int64_t>(op.cost, 1);
        is_state_ |= op.was_computed || op.is_in_place;
        for (const PendingInput& input : op.inputs()) {
            const Storage* storage = &input.storage();
            if (cost_ > cost_of_round_trip || std::ranges::count(seen_, storage) > 0) continue;
            seen_.push_back(storage);
            const PendingOp* producer = input.producer();
            if (producer && producer->kind == PendingOp::Kind::map) {
                add(*producer);
            } else {
                bytes_ += input.view.distinct_elements(op.shape) * input.dtype.size();
            }
        }
    }

    std::int64_t result_bytes_;
    std::int64_t cost_ = 0;
    std::int64_t bytes_ = 0;
    /// Whether it looks like the state of a loop, whose history would be computed again and again.
    bool is_state_ = false;
    SmallVector<const Storage*, 16> seen_;
};

/// A reduction of a large operand counts, as it may have that operand stored for later.
bool is_large(const PendingOp& op) {
    return op.result->size() >= large_bytes ||
           op.shape.product() >= large_bytes / op.dtype().size();
}

bool is_large_temporary(const Storage& storage) {
    return storage.size() >= large_bytes && !is_held(storage);
}

bool is_earlier(const PendingOp* first, const PendingOp* second) {
    return first->serial < second->serial;
}

}  // namespace

FusionPlan::FusionPlan(std::span<PendingOp* const> roots, FusionPolicy policy)
    : roots_(roots), root_(*roots[0]), policy_(policy), elements_(root_.shape.product()) {
    for (PendingOp* root : roots) add_root(*root);
    root_output_count_ = outputs_.size();
    // The roots' uses are the first.
    for (std::uint32_t root = 0; root < roots.size(); ++root) expand(root, *roots[root]);
    while (undecided_.size() > 0) {
        std::ranges::pop_heap(undecided_, is_earlier);
        decide(*undecided_.pop_back()->result);
    }
    // One root cannot read other elements of another while the kernel is writing them.
    for (PendingOp* root : roots) {
        if (find(*root->result)->use_count > 1) prerequisites_.push_back(root->result);
    }
}

bool FusionPlan::reads_what_it_writes() const {
    const Value* read = find(base());
    for (auto index = read ? read->first_use : none; index != none; index = uses_[index].next) {
        const Use& use = uses_[index];
        for (const PendingOp* update : roots_) {
            const std::int64_t item_size = update->dtype().size();
            const bool is_same = use.view == update->target && use.dtype.size() == item_size;
            if (!is_same &&
                may_intersect(root_.shape, use.view, use.dtype.size(), update->target, item_size))
                return true;
        }
    }
    return false;
}

bool FusionPlan::shares_scalars() const {
    return root_.is_requested() && size_.scalars > max_fused_scalars;
}

const FusionPlan::Value* FusionPlan::find(const Storage& storage) const {
    const std::uint32_t position = storage.pending().position_in_plan;
    const bool is_known = position < values_.size() && values_[position].storage == &storage;
    return is_known ? &values_[position] : nullptr;
}

bool FusionPlan::stays_pending(const PendingOp& op) const {
    const Value* value = find(*op.result);
    return !value || value->role == Role::loaded || value->role == Role::recomputed;
}

bool FusionPlan::is_read_later(const Storage& storage) const {
    for (const auto* input = storage.pending().first_reader; input; input = input->next_reader()) {
        if (stays_pending(*input->op)) return true;
    }
    return false;
}

FusionPlan::Value& FusionPlan::value_of(Storage& storage) {
    if (!find(storage)) {
        storage.pending().position_in_plan = static_cast<std::uint32_t>(values_.size());
        values_.push_back({&storage});
    }
    return values_[storage.pending().position_in_plan];
}

std::uint32_t FusionPlan::use_of(Storage& storage, DType dtype, const View& view) {
    Value& value = value_of(storage);
    for (std::uint32_t known = value.first_use; known != none; known = uses_[known].next) {
        if (uses_[known].dtype == dtype && uses_[known].view == view) return known;
    }
    if (value.use_count == 0 && value.role == Role::loaded) {
        if (PendingOp* producer = storage.pending().producer.get()) {
            undecided_.push_back(producer);
            std::ranges::push_heap(undecided_, is_earlier);
        }
        if (storage.pending().failure) prerequisites_.push_back(&storage);
    }
    uses_.emplace_back(&storage, dtype, view, value.first_use);
    ++value.use_count;
    has_shifts_ |= !view.shifts.empty();
    ++size_.arrays;
    return value.first_use = static_cast<std::uint32_t>(uses_.size() - 1);
}

/// What one of the kernel's updates leaves alone is read from that update's base.
std::uint32_t FusionPlan::use_of(const PendingInput& input, const View& view) {
    Storage* storage = &input.storage();
    for (const PendingOp* update : roots_) {
        if (update->kind == PendingOp::Kind::update && update->result == storage &&
            !may_intersect(root_.shape, view, input.dtype.size(), update->target,
                           update->dtype().size()))
            storage = &update->base().storage();
    }
    return use_of(*storage, input.dtype, view);
}

void FusionPlan::add_root(PendingOp& op) {
    value_of(*op.result).role = Role::stored;
    // No input has a record type here, so none is mistaken for a reduction's result.
    const DType dtype = op.kind == PendingOp::Kind::reduction ? DType(DType::record) : op.dtype();
    const auto overwrites = [&](std::uint32_t later) { return uses_[later].view == op.target; };
    const bool is_dead =
        op.kind == PendingOp::Kind::update && std::ranges::any_of(outputs_, overwrites);
    const std::uint32_t use = use_of(*op.result, dtype, op.target);
    if (!is_dead) outputs_.push_back(use);
}

void FusionPlan::decide(Storage& storage) {
    const Role role = role_of(*find(storage));
    Value& value = value_of(storage);
    value.role = role;
    if (role == Role::loaded) {
        prerequisites_.push_back(&storage);
        size_.large_prerequisites += is_large(*storage.pending().producer) ? 1 : 0;
        return;
    }
    if (role == Role::stored) {
        outputs_.push_back(value.first_use);
        size_.large_temporaries += is_large_temporary(storage) ? 1 : 0;
    }
    if (role != Role::stored) size_.arrays -= value.use_count;
    for (std::uint32_t use = value.first_use; use != none; use = uses_[use].next)
        expand(use, *storage.pending().producer);
}

Role FusionPlan::role_of(const Value& value) const {
    const Storage& storage = *value.storage;
    const PendingOp& op = *storage.pending().producer;
    // Another queue may have another device, which may round differently.
    if (!policy_.fuses || op.kind != PendingOp::Kind::map || &op.stream() != &root_.stream())
        return Role::loaded;
    for (std::uint32_t index = value.first_use; index != none; index = uses_[index].next) {
        const Use& use = uses_[index];
        if (use.dtype != op.dtype()) return Role::loaded;
        if (!is_whole_result(use, op) && !IndexMap::of(root_.shape, use.view, op))
            return Role::loaded;
    }
    if (repeats_work(value)) return Role::loaded;

    Role role = is_held(storage) || is_read_later(storage) ? Role::recomputed : Role::consumed;
    const bool is_wanted_now = role == Role::recomputed && is_wanted(storage);
    if (policy_.stores_others && (is_wanted_now || has_reader_outside(storage))) {
        if (can_store(value)) {
            if (is_wanted_now || !Recomputation(op).is_cheap(1)) role = Role::stored;
        } else if ((is_wanted_now && storage.has_memory()) || !Recomputation(op).is_cheap(3)) {
            return Role::loaded;
        }
    }
    if (role == Role::stored && is_large_temporary(storage) &&
        size_.large_temporaries == max_large_temporaries)
        return Role::loaded;
    return fits(op, value.use_count, role == Role::stored) ? role : Role::loaded;
}

/// Whether broadcasting, or views that overlap, would make the kernel compute elements again.
bool FusionPlan::repeats_work(const Value& value) const {
    const PendingOp& op = *value.storage->pending().producer;
    if (op.cost == 0 || op.is_requested()) return false;
    if (value.use_count == 1 && elements_ <= cost_of_launch / op.cost) return false;
    return elements_ > op.shape.product() / value.use_count;
}

bool FusionPlan::can_store(const Value& value) const {
    const Use& use = uses_[value.first_use];
    return root_.kind != PendingOp::Kind::reduction && value.use_count == 1 &&
           use.view.covers(root_.shape, use.dtype.size(), value.storage->size());
}

bool FusionPlan::is_wanted(const Storage& storage) const {
    const PendingContents& contents = storage.pending();
    const bool may_be_temporary = policy_.may_see_temporaries && contents.reader_count == 1 &&
                                  !contents.producer->was_computed &&
                                  !contents.producer->is_in_place;
    return holder_count(storage) > (may_be_temporary ? 1 : 0);
}

bool FusionPlan::has_reader_outside(const Storage& storage) const {
    for (const auto* input = storage.pending().first_reader; input; input = input->next_reader()) {
        const Value* reader = find(*input->op->result);
        if (!reader || reader->role == Role::loaded) return true;
    }
    return false;
}

bool FusionPlan::fits(const PendingOp& op, std::int64_t copies, bool is_stored) const {
    const std::int64_t nodes = size_.nodes + copies * std::ssize(op.nodes);
    const std::int64_t scalars = size_.scalars + copies * std::ssize(op.scalars);
    const std::int64_t arrays =
        size_.arrays + copies * (std::ssize(op.inputs()) - (is_stored ? 0 : 1));
    const bool has_shifts =
        has_shifts_ || std::ranges::any_of(op.inputs(), [](const PendingInput& input) {
            return !input.view.shifts.empty();
        });
    if (!takes_arguments(arrays, scalars, std::ssize(op.scalars), has_shifts)) return false;
    if (op.is_requested() && root_.is_requested()) return nodes <= max_requested_nodes;
    // Each op has nodes for its inputs, of which most become edges.
    return nodes <= 2 * max_fused_nodes && size_.cost + copies * op.cost <= max_fused_cost &&
           arrays <= max_fused_arrays && scalars <= max_fused_scalars &&
           size_.large_prerequisites <= max_large_prerequisites;
}

bool FusionPlan::is_too_large() const {
    return roots_.size() > 1 && !takes_arguments(size_.arrays, size_.scalars, 0, has_shifts_);
}

/// Whether the engine and the device can pass so many arguments.
bool FusionPlan::takes_arguments(std::int64_t arrays, std::int64_t scalars,
                                 std::int64_t new_scalars, bool has_shifts) const {
    if (root_.is_requested() && scalars > max_fused_scalars)
        scalars = std::max(std::ssize(distinct_scalars_) + new_scalars, max_fused_scalars);
    if (arrays + scalars > max_args || (has_shifts && arrays > std::int64_t{classified_arrays}))
        return false;
    // The indexer has an offset for each array, and a stride and a shift for each dimension.
    const std::int64_t rank = std::ssize(root_.shape) - std::ranges::count(root_.shape, 1);
    const std::int64_t words = 8 + scalars + 2 * arrays + 2 * rank * (1 + arrays);
    const DeviceTraits& traits = root_.stream().traits();
    return words <= std::int64_t{max_indexer_words} &&
           (traits.tuning.ignores_parameter_limit || 8 * words <= traits.parameter_bytes);
}

bool FusionPlan::is_whole_result(const Use& use, const PendingOp& op) const {
    return use.view == op.target && op.shape == root_.shape;
}

void FusionPlan::expand(std::uint32_t use, const PendingOp& op) {
    size_.nodes += std::ssize(op.nodes);
    size_.cost += op.cost;
    size_.scalars += std::ssize(op.scalars);
    for (const Scalar& scalar : op.scalars) {
        const auto is_same = [&](const Scalar* known) { return have_same_bits(*known, scalar); };
        if (root_.is_requested() && std::ranges::none_of(distinct_scalars_, is_same))
            distinct_scalars_.push_back(&scalar);
    }
    uses_[use].first_operand = static_cast<std::uint32_t>(operands_.size());
    if (is_whole_result(uses_[use], op)) {
        for (const PendingInput& input : op.operands())
            operands_.push_back(use_of(input, input.view));
        return;
    }
    // The map refers to the view, and adding a use may move the others.
    const View view = uses_[use].view;
    const std::optional<IndexMap> map = IndexMap::of(root_.shape, view, op);
    for (const PendingInput& input : op.operands())
        operands_.push_back(use_of(input, map.value().apply(input.view)));
}

}  // namespace anycl::engine
