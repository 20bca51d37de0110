// Where a Python array lives: its queue and allocator, and the object behind its memory.
#pragma once

#include "array/device/state.hpp"
#include "arrays.hpp"

namespace anycl::python {

struct PlacementObject {
    Placement placement;
};

class PythonPlacementState : public engine::PlacementState {
public:
    /// `owner` is a CommandQueue, or a Context for arrays without a queue.
    /// With `is_for_numpy`, its arrays are ndarrays.
    static Placement make(nb::handle owner, nb::handle allocator, bool is_for_numpy = false);
    PythonPlacementState(std::shared_ptr<engine::ContextState> context_state,
                         std::shared_ptr<const engine::Stream> stream, nb::handle owner,
                         nb::handle allocator, bool is_for_numpy);
    ~PythonPlacementState() override;

    std::shared_ptr<engine::Storage> allocate(std::int64_t size) const override;
    bool uses_pool() const override { return allocator_.is_none(); }
    /// Wraps a Buffer or shared virtual memory as storage. None gives empty storage.
    std::shared_ptr<engine::Storage> adopt(nb::handle data) const;

    nb::object queue() const { return has_stream() ? owner_ : nb::none(); }
    nb::object context() const { return has_stream() ? owner_.attr("context") : owner_; }
    const nb::object& allocator() const { return allocator_; }
    const nb::object& owner() const { return owner_; }
    bool is_for_numpy() const { return is_for_numpy_; }

private:
    nb::object owner_;
    nb::object allocator_;
    bool is_for_numpy_;
};

/// Every placement in the module is made by PythonPlacementState::make().
inline const PythonPlacementState& state_of(const Placement& placement) {
    return static_cast<const PythonPlacementState&>(placement.state());
}

/// Returns the array with a placement that is, or is not, for ndarrays.
Array with_meaning(Array array, bool is_for_numpy);

/// Returns the Buffer or shared virtual memory that the array is a view of, or None.
nb::object base_data_of(const Array& array);

}  // namespace anycl::python
