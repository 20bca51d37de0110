#include "array/deferred/launching.hpp"

#include <algorithm>

#include "array/deferred/fused_graph.hpp"
#include "array/deferred/margins.hpp"
#include "array/expression/lowering.hpp"
#include "array/layout.hpp"

namespace anycl::engine {
namespace {

using Role = FusionPlan::Value::Role;

class PlanLaunch {
public:
    explicit PlanLaunch(const FusionPlan& plan) : plan_(plan), root_(plan.root()), graph_(plan) {
        mark_ops(true);
    }
    PlanLaunch(const PlanLaunch&) = delete;
    PlanLaunch& operator=(const PlanLaunch&) = delete;
    ~PlanLaunch() {
        if (is_retired_) return;
        mark_ops(false);
        for (Storage* storage : allocated_) storage->release_memory();
    }

    bool run() {
        switch (root_.kind) {
            case PendingOp::Kind::map: launch_maps(); break;
            case PendingOp::Kind::update: launch_update(); break;
            case PendingOp::Kind::reduction:
                if (!launch_reductions()) return false;
        }
        retire_ops();
        return true;
    }

private:
    struct Donation {
        Storage* donor;
        Storage* heir;
    };

    void mark_ops(bool is_launching) const {
        for (const FusionPlan::Value& value : plan_.values()) {
            if (value.role != Role::loaded)
                value.storage->pending().producer->is_launching = is_launching;
        }
    }

    Storage& with_memory(Storage& storage) {
        if (storage.has_memory()) return storage;
        storage.allocate_memory(root_.stream());
        allocated_.push_back(&storage);
        return storage;
    }

    /// The kernel should not have to wait for another queue before it writes.
    bool is_read_on_no_other_queue(const Storage& storage) const {
        const auto lock = storage.context_state().lock();
        return storage.hazard_tracker().has_no_reads_beside(*root_.stream().timeline());
    }

    /// Returns an input that the kernel may overwrite with this output, because nothing needs the
    /// input afterwards, and each element is read only where it is written.
    Storage* donor_for(const FusionPlan::Use& output) const {
        for (const FusionPlan::Value& value : plan_.values()) {
            Storage& input = *value.storage;
            if (value.role != Role::loaded || value.use_count > 1 || input.is_lent()) continue;
            const FusionPlan::Use& use = plan_.use(value.first_use);
            if (input.size() == output.storage->size() && use.view == output.view &&
                use.dtype.size() == output.dtype.size() && !is_held(input) &&
                !plan_.is_read_later(input) &&
                std::ranges::count(donations_, &input, &Donation::donor) == 0 &&
                is_read_on_no_other_queue(input))
                return &input;
        }
        return nullptr;
    }

    void launch_maps() {
        for (const std::uint32_t index : plan_.outputs()) {
            const FusionPlan::Use& output = plan_.use(index);
            Storage* donor = output.storage->has_memory() ? nullptr : donor_for(output);
            if (donor) donations_.push_back({donor, output.storage});
            graph_.add_target(donor ? *donor : with_memory(*output.storage), output.view);
        }
        launch_graph();
    }

    void launch_update() {
        Storage& base = plan_.base();
        if (!plan_.reads_what_it_writes()) {
            for (const std::uint32_t index : plan_.outputs().first(plan_.root_output_count()))
                graph_.add_target(base, plan_.use(index).view);
            launch_with_other_outputs();
        } else if (is_large_box(root_)) {
            // Copying the margins to new memory beats copying the update back.
            with_memory(*root_.result);
            copy_margins(root_);
            graph_.add_target(*root_.result, root_.target);
            launch_with_other_outputs();
            return;
        } else {
            const Array values =
                scratch(root_.placement, root_.shape.product(), bits_of(root_.dtype()))
                    .reshape(root_.shape);
            graph_.add_target(*values.storage(), View(values, root_.shape));
            launch_with_other_outputs();
            const Array updated(root_.placement, borrow(base), root_.shape, values.dtype(),
                                root_.target.offset, root_.target.strides);
            launch_move(values, updated, root_.placement);
        }
        donations_.push_back({&base, root_.result});
    }

    void launch_with_other_outputs() {
        for (const std::uint32_t index : plan_.outputs().subspan(plan_.root_output_count()))
            graph_.add_target(with_memory(*plan_.use(index).storage), plan_.use(index).view);
        launch_graph();
    }

    void launch_graph() const {
        launch_expression(graph_.nodes(), graph_.outputs(), root_.placement, graph_.args());
    }

    bool launch_reductions() {
        SmallVector<PendingReduction::Output, max_reduce_outputs> outputs;
        for (const std::uint32_t index : plan_.outputs()) {
            Storage& result = with_memory(*plan_.use(index).storage);
            outputs.push_back({result.pending().producer.get(), graph_.outputs()[outputs.size()]});
        }
        return root_.reduction->launch(graph_.nodes(), graph_.args(), outputs);
    }

    /// Destroying an op may run a program's finalisers, so the graph is made whole first.
    void retire_ops() {
        std::vector<std::unique_ptr<PendingOp>> retired;
        retired.reserve(plan_.outputs().size());
        is_retired_ = true;
        for (const auto& [donor, heir] : donations_) heir->take_memory_of(*donor);
        for (const FusionPlan::Value& value : plan_.values()) {
            std::unique_ptr<PendingOp>& op = value.storage->pending().producer;
            if (value.role == Role::stored) {
                retired.push_back(std::move(op));
            } else if (value.role == Role::recomputed) {
                op->is_launching = false;
                op->was_computed = true;
            }
        }
    }

    const FusionPlan& plan_;
    const PendingOp& root_;
    FusedGraph graph_;
    SmallVector<Storage*, 8> allocated_;
    SmallVector<Donation, 8> donations_;
    bool is_retired_ = false;
};

}  // namespace

bool launch_plan(const FusionPlan& plan) { return PlanLaunch(plan).run(); }

}  // namespace anycl::engine
