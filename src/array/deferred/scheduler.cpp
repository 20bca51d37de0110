#include "array/deferred/scheduler.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "array/binding_hooks.hpp"
#include "array/deferred/launching.hpp"
#include "array/deferred/margins.hpp"
#include "array/deferred/siblings.hpp"
#include "array/deferred/variants.hpp"
#include "array/errors.hpp"
#include "runtime/pool.hpp"

namespace anycl::engine {
namespace {

/// While such a list lives its storages count as held, so kernels store them where they can.
using Storages = std::vector<std::shared_ptr<Storage>>;

/// What must happen before an op can be launched. It concerns only earlier ops, so the scheduler's
/// recursion ends.
struct Obstacles {
    Storages prerequisites = {};
    /// These read contents that the op will overwrite, or that keep memory from being reused.
    Storages readers = {};
    bool must_not_fuse = false;
};

void materialize_or_fail(Storage& storage);

void add_to(Storages& storages, Storage& storage) {
    if (auto shared = share(storage)) storages.push_back(std::move(shared));
}

/// Returns the op to store so that `op` is done: the end of the chain of temporaries that it
/// starts.
const PendingOp& end_of_chain(const PendingOp& op, std::uint64_t before_serial) {
    const PendingOp* end = &op;
    while (end->kind == PendingOp::Kind::map && !is_held(*end->result)) {
        const PendingInput* reader = end->result->pending().first_reader;
        if (!reader || reader->op->serial >= before_serial || !share(*reader->op->result)) break;
        end = reader->op;
    }
    return *end;
}

/// Returns what must be stored before the storage is overwritten, apart from the ops in `plan`.
Storages readers_of(const Storage& storage, const FusionPlan* plan = nullptr) {
    const auto before =
        plan ? plan->roots().back()->serial : std::numeric_limits<std::uint64_t>::max();
    Storages readers;
    for (const auto* input = storage.pending().first_reader; input; input = input->next_reader()) {
        if (input->op->is_launching || (plan && !plan->stays_pending(*input->op))) continue;
        const PendingOp& end = end_of_chain(*input->op, before);
        add_to(readers, *(plan && !plan->stays_pending(end) ? *input->op : end).result);
    }
    return readers;
}

/// Returns the earlier results that keep large arrays alive which the program has let go of.
/// Without them, a loop whose last state is asked for first would keep each earlier state.
Storages overdue_before(const FusionPlan& plan) {
    const PendingOp& root = plan.root();
    Storages overdue;
    if (root.result->size() < large_bytes) return overdue;
    for (auto* op = root.result->context_state().pending_work.first(); op != &root;
         op = op->later) {
        const auto is_kept = [&](const PendingInput& input) {
            const Storage& storage = input.storage();
            return storage.size() >= large_bytes && storage.has_memory() && !is_held(storage);
        };
        if (op->is_launching || !plan.stays_pending(*op) ||
            std::ranges::none_of(op->inputs(), is_kept))
            continue;
        const PendingOp& end = end_of_chain(*op, root.serial);
        const bool is_result = end.kind != PendingOp::Kind::map || is_held(*end.result);
        if (is_result && !plan.find(*end.result)) add_to(overdue, *end.result);
    }
    return overdue;
}

Obstacles launch_if_timely(const FusionPlan& plan) {
    Obstacles obstacles{.readers = overdue_before(plan)};
    if (!obstacles.readers.empty()) return obstacles;
    if (is_one_variant_too_many(plan)) return {.must_not_fuse = true};
    launch_plan(plan);
    return {};
}

/// A reduction that declines gets its operand stored first.
Obstacles launch_lone_reduction(const FusionPlan& reduction) {
    if (is_one_variant_too_many(reduction)) return {.must_not_fuse = true};
    if (launch_plan(reduction)) return {};
    return {{reduction.root().inputs()[0].shared_storage()}, {}};
}

/// Returns the prerequisites in the order of their calls.
Storages prerequisites_of(const FusionPlan& plan) {
    Storages storages;
    for (Storage* storage : plan.prerequisites() | std::views::reverse) {
        if (PendingOp* producer = storage->pending().producer.get())
            producer->is_temporary |= !is_held(*storage);
        add_to(storages, *storage);
    }
    return storages;
}

/// The roots of a kernel. No other thread can destroy them while this lives.
struct Roots {
    void add(PendingOp& op) {
        add_to(results, *op.result);
        if (ops.size() < results.size()) ops.push_back(&op);
    }

    std::vector<PendingOp*> ops;
    Storages results;
};

/// Returns the plan's root and its siblings, or nothing if it has none.
Roots with_siblings(const FusionPlan& plan) {
    const std::vector<PendingOp*> siblings = find_siblings(plan);
    Roots roots;
    if (!siblings.empty()) roots.add(*plan.root().result->pending().producer);
    for (PendingOp* sibling : siblings) roots.add(*sibling);
    return roots;
}

// These launch an op with whatever is worth computing along with it, or say why they cannot. Their
// frames are large, so they must not become part of the recursion.

[[gnu::noinline]] Obstacles try_map(PendingOp* map, FusionPolicy policy) {
    const FusionPlan alone({&map, 1}, policy);
    if (!alone.prerequisites().empty()) return {prerequisites_of(alone), {}};
    const Roots roots = policy.stores_others ? with_siblings(alone) : Roots();
    if (roots.ops.empty()) return launch_if_timely(alone);
    // The siblings may not all fit, and are worth no kernel of their own yet.
    for (std::size_t count = roots.ops.size();; count = (count + 1) / 2) {
        const FusionPlan together(std::span(roots.ops).first(count), policy);
        if (together.prerequisites().empty() && !together.is_too_large())
            return launch_if_timely(together);
        if (count == 1) return {prerequisites_of(together), {}};
    }
}

[[gnu::noinline]] Obstacles try_update(PendingOp* update, FusionPolicy policy) {
    const std::vector<PendingOp*> run =
        policy.fuses ? run_of_updates(*update) : std::vector{update};
    if (run.size() == 1 && needs_only_margins(*update)) {
        for (const PendingInput& source : update->base().producer()->inputs()) {
            if (source.producer() || source.storage().pending().failure)
                return {{source.shared_storage()}, {}};
        }
        launch_margins_of_base(*update);
    }
    for (const std::size_t count : {run.size(), std::size_t{1}}) {
        const std::span updates = std::span(run).first(count);
        Storage& base = updates.back()->base().storage();
        if (base.pending().producer || base.pending().failure) return {{share(base)}, {}};
        const FusionPlan plan(updates, policy);
        const auto is_needed_apart = [&](const PendingOp* earlier) {
            return plan.is_read_later(*earlier->result) ||
                   std::ranges::count(plan.prerequisites(), earlier->result) > 0;
        };
        if (count > 1 && (plan.is_too_large() || plan.reads_what_it_writes() ||
                          std::ranges::any_of(updates.subspan(1), is_needed_apart)))
            continue;
        if (!plan.prerequisites().empty()) return {prerequisites_of(plan), {}};
        Obstacles obstacles{{}, readers_of(base, &plan)};
        return obstacles.readers.empty() ? launch_if_timely(plan) : obstacles;
    }
    return {};
}

[[gnu::noinline]] Obstacles try_reduction(PendingOp* reduction, FusionPolicy policy) {
    Roots roots;
    if (policy.stores_others) {
        // A costly operand need not be stored if its other readers turn out to be siblings.
        const FusionPlan hopeful({&reduction, 1}, {.stores_others = false});
        if (!hopeful.prerequisites().empty()) return {prerequisites_of(hopeful), {}};
        roots = with_siblings(hopeful);
        // The policies differ only about values that something else needs too.
        const auto shared_values = std::ranges::count(
            hopeful.values(), FusionPlan::Value::Role::recomputed, &FusionPlan::Value::role);
        if (roots.ops.empty() && shared_values == 0) return launch_lone_reduction(hopeful);
    }
    if (!roots.ops.empty()) {
        const FusionPlan together(roots.ops, policy);
        const auto is_earlier = [&](const Storage* storage) {
            const PendingOp* producer = storage->pending().producer.get();
            return producer && producer->serial < reduction->serial;
        };
        const auto needed = together.prerequisites();
        if (!needed.empty() && std::ranges::all_of(needed, is_earlier))
            return {prerequisites_of(together), {}};
        if (needed.empty() && !together.is_too_large() && !is_one_variant_too_many(together) &&
            launch_plan(together))
            return {};
    }
    const FusionPlan alone({&reduction, 1}, policy);
    if (!alone.prerequisites().empty()) return {prerequisites_of(alone), {}};
    return launch_lone_reduction(alone);
}

Obstacles try_launch(PendingOp& op, FusionPolicy policy) {
    switch (op.kind) {
        case PendingOp::Kind::map: return try_map(&op, policy);
        case PendingOp::Kind::update: return try_update(&op, policy);
        case PendingOp::Kind::reduction: break;
    }
    return try_reduction(&op, policy);
}

void materialize_or_fail(Storage& storage) {
    for (bool is_last_try = false; storage.pending().producer; is_last_try = true) {
        try {
            materialize(storage);
        } catch (const Error& error) {
            PendingContents& contents = storage.pending();
            if (!contents.producer) return;
            if (is_last_try || !runtime::is_out_of_memory(error.code())) {
                contents.failure = std::current_exception();
                contents.producer.reset();
                return;
            }
            // The earlier ops had the first claim to memory, and may keep some that this one needs.
            Storages earlier;
            const PendingOp* op = storage.context_state().pending_work.first();
            for (; op != contents.producer.get(); op = op->later) {
                if (!op->is_launching && is_held(*op->result)) add_to(earlier, *op->result);
            }
            for (auto& each : earlier) materialize_or_fail(*std::exchange(each, nullptr));
        }
    }
}

}  // namespace

void materialize(Storage& storage, FusionPolicy policy) {
    while (PendingOp* op = storage.pending().producer.get()) {
        if (op->is_launching)
            refuse(ErrorKind::value,
                   "a finaliser or signal handler used an array that was just being computed");
        Obstacles obstacles;
        try {
            obstacles = try_launch(*op, policy);
        } catch (const Error& error) {
            if (!policy.stores_others || !runtime::is_out_of_memory(error.code())) throw;
            policy.stores_others = false;
        }
        if (obstacles.must_not_fuse) policy = {.stores_others = false, .fuses = false};
        // Each is let go at once, so that a later kernel may take over its memory.
        for (auto& each : obstacles.prerequisites)
            materialize(*std::exchange(each, nullptr), policy);
        for (auto& each : obstacles.readers) materialize_or_fail(*std::exchange(each, nullptr));
    }
    if (storage.pending().failure) std::rethrow_exception(storage.pending().failure);
}

void materialize_together(std::span<PendingOp* const> maps) {
    Roots roots;
    for (PendingOp* map : maps) roots.add(*map);
    const auto is_pending = [](const auto& result) { return !!result->pending().producer; };
    while (std::ranges::all_of(roots.results, is_pending)) {
        const FusionPlan plan(roots.ops, {});
        if (plan.is_too_large()) break;
        Storages prerequisites = prerequisites_of(plan);
        if (prerequisites.empty()) launch_plan(plan);
        for (auto& each : prerequisites) materialize(*std::exchange(each, nullptr));
    }
}

void prepare_access(Storage& storage, Access access) {
    const PendingContents& contents = storage.pending();
    if (contents.producer && contents.producer->is_launching) return;
    if (access == Access::overwrite) {
        materialize_or_fail(storage);
    } else if (contents.producer || contents.failure) {
        materialize(storage, {.may_see_temporaries = binding_hooks.keeps_temporaries});
    }
    if (access == Access::read) return;
    while (contents.first_reader) {
        Storages readers = readers_of(storage);
        if (readers.empty()) break;
        for (auto& each : readers) materialize_or_fail(*std::exchange(each, nullptr));
    }
    // Other storages may lie over the same lent memory.
    ContextState& context_state = storage.context_state();
    if (storage.is_lent() && context_state.pending_work.readers_of_lent_memory > 0)
        enqueue_pending(context_state, [](const PendingOp& op) { return op.reads_lent_memory; });
}

bool enqueue_pending(ContextState& context_state,
                     const std::function<bool(const PendingOp&)>& is_chosen) {
    bool is_success = true;
    // The first round takes the results that are held. What is left then serves other ops.
    for (const bool takes_all : {false, true}) {
        Storages results;
        for (const PendingOp* op = context_state.pending_work.first(); op; op = op->later) {
            if (!op->is_launching && is_chosen(*op) && (takes_all || is_held(*op->result)))
                add_to(results, *op->result);
        }
        // The latest op finds the most to fuse with.
        for (auto& each : results | std::views::reverse) {
            materialize_or_fail(*each);
            is_success &= !std::exchange(each, nullptr)->pending().failure;
        }
    }
    return is_success;
}

bool enqueue_pending(ContextState& context_state) {
    return enqueue_pending(context_state, [](const PendingOp&) { return true; });
}

bool enqueue_pending(const Stream& stream) {
    if (stream.backlog().op_count == 0) return true;
    return enqueue_pending(*stream.device_state().context_state,
                           [&](const PendingOp& op) { return &op.stream() == &stream; });
}

}  // namespace anycl::engine
