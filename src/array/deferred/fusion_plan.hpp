// Decides which pending ops one kernel computes.
//
// A plan starts from its roots, whose results are wanted, and visits what they read, from the
// latest op to the earliest. So it knows all uses of an op when it decides on it. The op is either
// inlined, or it is a prerequisite, which must be stored by a kernel of its own first.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "array/deferred/pending_op.hpp"

namespace anycl::engine {

/// From this size on, a storage is worth a few launches to save its memory or a pass through it.
inline constexpr std::int64_t large_bytes = 1 << 20;

struct FusionPolicy {
    /// C++ keeps a temporary until the end of its statement. While that may be running, a value
    /// that has one holder and one reader is not worth storing.
    bool may_see_temporaries = false;
    /// Without this, the kernel needs memory for nothing but its roots.
    bool stores_others = true;
    /// Without this, each op gets a kernel of its own.
    bool fuses = true;
};

class FusionPlan {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    /// A storage that the kernel reads or computes.
    struct Value {
        enum class Role : std::uint8_t {
            /// The kernel loads it from memory.
            loaded,
            /// The kernel computes it, and nothing needs it afterwards.
            consumed,
            /// The kernel computes it, and it stays pending for another use.
            recomputed,
            /// The kernel computes it and stores it.
            stored,
        };

        Storage* storage;
        Role role = Role::loaded;
        /// The uses form a list. That of a root ends with the one that the kernel stores.
        std::uint32_t first_use = none;
        std::uint32_t use_count = 0;
    };

    /// One view of a value, with the kernel's shape.
    struct Use {
        Use(Storage* used, DType type, const View& elements, std::uint32_t next_use)
            : storage(used), dtype(type), view(elements), next(next_use) {}

        Storage* storage;
        DType dtype;
        View view;
        std::uint32_t next;
        /// If the value is computed, the uses of its op's operands start here in `operands_`.
        std::uint32_t first_operand = none;
    };

    /// Several roots have one shape. They are maps, or reductions that can share a kernel, or
    /// updates of the same or disjoint elements, each followed by the one that makes its base. The
    /// list must outlive the plan.
    FusionPlan(std::span<PendingOp* const> roots, FusionPolicy policy);

    /// The kernel can be launched only if there are none.
    std::span<Storage* const> prerequisites() const { return prerequisites_; }

    std::span<PendingOp* const> roots() const { return roots_; }
    const PendingOp& root() const { return root_; }
    /// Returns the contents before all the roots, which must be updates.
    Storage& base() const { return roots_.back()->base().storage(); }
    /// Whether the kernel of updates reads other elements of the base than it is just writing.
    bool reads_what_it_writes() const;
    std::span<const Value> values() const { return values_; }
    /// Returns null if the kernel has nothing to do with the storage.
    const Value* find(const Storage& storage) const;
    const Use& use(std::uint32_t index) const { return uses_[index]; }
    std::size_t use_count() const { return uses_.size(); }
    /// Returns the use of an operand of a computed use.
    std::uint32_t operand_of(const Use& use, std::size_t operand) const {
        return operands_[use.first_operand + operand];
    }
    /// Returns the uses that the kernel stores, with the roots' first.
    std::span<const std::uint32_t> outputs() const { return outputs_; }
    /// An update has no output if a later root overwrites it.
    std::size_t root_output_count() const { return root_output_count_; }
    /// Whether the kernel takes more arguments than it may. Only several roots can cause that.
    bool is_too_large() const;

    /// Whether equal scalars must share an argument, as in a long function under fuse(). Otherwise
    /// the kernel does not depend on their values.
    bool shares_scalars() const;

    /// Whether the program is likely to ask for a pending storage's contents.
    bool is_wanted(const Storage& storage) const;
    /// Whether an op that reads the storage stays pending after the kernel.
    bool is_read_later(const Storage& storage) const;
    /// Whether an op stays pending after the kernel.
    bool stays_pending(const PendingOp& op) const;

private:
    /// What the kernel takes so far.
    struct Size {
        std::int64_t nodes = 0;
        std::int64_t cost = 0;
        std::int64_t arrays = 0;
        std::int64_t scalars = 0;
        std::int64_t large_prerequisites = 0;
        std::int64_t large_temporaries = 0;
    };

    Value& value_of(Storage& storage);
    std::uint32_t use_of(Storage& storage, DType dtype, const View& view);
    std::uint32_t use_of(const PendingInput& input, const View& view);
    void add_root(PendingOp& op);
    void decide(Storage& storage);
    Value::Role role_of(const Value& value) const;
    bool repeats_work(const Value& value) const;
    bool can_store(const Value& value) const;
    bool has_reader_outside(const Storage& storage) const;
    bool fits(const PendingOp& op, std::int64_t copies, bool is_stored) const;
    bool takes_arguments(std::int64_t arrays, std::int64_t scalars, std::int64_t new_scalars,
                         bool has_shifts) const;
    bool is_whole_result(const Use& use, const PendingOp& op) const;
    void expand(std::uint32_t use, const PendingOp& op);

    const std::span<PendingOp* const> roots_;
    const PendingOp& root_;
    const FusionPolicy policy_;
    const std::int64_t elements_;
    Size size_;
    bool has_shifts_ = false;
    SmallVector<Value, 16> values_;
    SmallVector<Use, 6> uses_;
    SmallVector<std::uint32_t, 16> operands_;
    SmallVector<std::uint32_t, 8> outputs_;
    std::size_t root_output_count_ = 0;
    SmallVector<Storage*, 8> prerequisites_;
    /// Only a plan for fuse() collects these.
    SmallVector<const Scalar*, 16> distinct_scalars_;
    /// The ops that await a decision, as a heap with the latest on top.
    SmallVector<PendingOp*, 16> undecided_;
};

}  // namespace anycl::engine
