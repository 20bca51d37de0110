// The graph of operations that have been called, but not yet enqueued.
//
// A storage whose contents are still to be computed owns the PendingOp that produces them, and an
// op owns the storages that it reads. So work that nobody can observe disappears by itself.
//
// The graph is in SSA form. A deferred write in place first moves the storage's old contents, with
// their readers, to a storage of their own. Hence an op's inputs never change, and an op reads only
// what earlier ops produce.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include "array/codegen/strided_indexer.hpp"
#include "array/deferred/view.hpp"
#include "array/expression/graph.hpp"

namespace anycl::engine {

/// An op's reference to a storage that it reads. The inputs that read one storage form a list.
class PendingInput {
public:
    PendingInput() = default;
    PendingInput(const PendingInput&) = delete;
    PendingInput& operator=(const PendingInput&) = delete;
    ~PendingInput() { unlink(); }

    /// Makes the input read this storage, in place of any other.
    void read(std::shared_ptr<Storage> storage);
    Storage& storage() const { return *storage_; }
    const std::shared_ptr<Storage>& shared_storage() const { return storage_; }
    /// Returns the op that has yet to compute the storage, or null.
    PendingOp* producer() const { return storage_->pending().producer.get(); }
    const PendingInput* next_reader() const { return next_; }

    PendingOp* op = nullptr;
    DType dtype;
    /// The view has the op's shape.
    View view;

private:
    void unlink();

    std::shared_ptr<Storage> storage_;
    PendingInput* next_ = nullptr;
    /// This is the pointer that leads to this input.
    PendingInput** link_ = nullptr;
};

/// The reduction that a PendingOp applies to its only input. The algorithms implement it.
class PendingReduction {
public:
    struct Output {
        /// The op's result has its memory.
        const PendingOp* op;
        NodeId node;
    };

    PendingReduction() = default;
    PendingReduction(const PendingReduction&) = delete;
    PendingReduction& operator=(const PendingReduction&) = delete;
    virtual ~PendingReduction() = default;

    /// Whether one kernel can do both reductions, if their inputs have one shape.
    virtual bool can_share_kernel_with(const PendingReduction& other) const = 0;
    /// Launches the reductions of a graph's nodes, of which this is the first. It may decline by
    /// returning false, unless there is only one reduction and one node.
    virtual bool launch(std::span<const Node> nodes, std::span<const KernelArg> inputs,
                        std::span<const Output> outputs) const = 0;
};

struct PendingOp {
    enum class Kind : std::uint8_t {
        /// It computes each element of the result from the same element of its inputs.
        map,
        /// It does so for a part of the result. The rest comes from its base.
        update,
        reduction,
    };

    PendingOp(Kind op_kind, Placement op_placement, const Shape& op_shape, std::size_t input_count);
    PendingOp(const PendingOp&) = delete;
    PendingOp& operator=(const PendingOp&) = delete;
    ~PendingOp();

    const Stream& stream() const { return stream_of(placement); }
    DType dtype() const { return nodes[result_node].dtype; }
    /// Returns the inputs, in the order of their nodes. An update's base comes last.
    std::span<PendingInput> inputs() const { return inputs_; }
    /// Returns the inputs that have a node.
    std::span<PendingInput> operands() const {
        return inputs_.first(inputs_.size() - (kind == Kind::update ? 1 : 0));
    }
    /// Returns the input that holds the contents before an update.
    PendingInput& base() const { return inputs().back(); }
    /// Whether a FusionScope has asked for the op to be fused.
    bool is_requested() const { return fusing_thread != std::thread::id(); }
    /// Whether the op only copies its input or repeats its scalar.
    bool is_move() const { return kind != Kind::reduction && nodes.size() == 1; }

    Kind kind;
    Placement placement;
    /// The shape of the elements that the op visits.
    Shape shape;
    SmallVector<Node, 6> nodes;
    NodeId result_node = 0;
    /// The values of the scalar nodes, in their order.
    SmallVector<Scalar, 2> scalars;
    /// The cost of one element, in additions. Copies and casts are free.
    std::int64_t cost = 0;
    std::unique_ptr<const PendingReduction> reduction;

    Storage* result = nullptr;
    /// The elements of the result that a map or an update sets.
    View target;

    /// Later ops have greater serial numbers.
    std::uint64_t serial = 0;
    /// This is the thread in whose fused function the op was called, if there is one.
    std::thread::id fusing_thread;
    bool is_in_place = false;
    bool reads_lent_memory = false;
    /// Whether a kernel has computed the op as a part of another, without storing it.
    bool was_computed = false;
    /// Whether the scheduler has waited for the result while no array held it.
    bool is_temporary = false;
    /// Whether the op is part of the kernel that is being launched.
    bool is_launching = false;
    /// These two are scratch space for find_siblings().
    bool is_ready = false;
    bool is_related = false;

    /// These link the ops of a context in the order of their calls.
    PendingOp* earlier = nullptr;
    PendingOp* later = nullptr;

private:
    /// Most ops have so few inputs, and need no further allocation.
    std::array<PendingInput, 2> few_inputs_;
    std::vector<PendingInput> many_inputs_;
    std::span<PendingInput> inputs_;
};

/// Returns the number of references to the storage, apart from those of pending ops. Arrays have
/// them, and so has the scheduler while it waits for the storage.
inline std::int64_t holder_count(const Storage& storage) {
    const PendingContents& contents = storage.pending();
    // A reader's pointer gives the count without the atomic operations of a weak pointer.
    if (!contents.first_reader) return storage.weak_from_this().use_count();
    return contents.first_reader->shared_storage().use_count() - contents.reader_count;
}
inline bool is_held(const Storage& storage) { return holder_count(storage) > 0; }

/// Returns a reference to the storage, or null if another thread is destroying it.
inline std::shared_ptr<Storage> share(Storage& storage) {
    return std::static_pointer_cast<Storage>(storage.weak_from_this().lock());
}

/// Returns a pointer for an Array of the engine's own, which does not count as a holder. The lock
/// keeps the storage alive.
inline std::shared_ptr<Storage> borrow(Storage& storage) {
    return {std::shared_ptr<Storage>(), &storage};
}

}  // namespace anycl::engine
