// Where a Python array lives: its queue and allocator, and the object behind its memory.
#pragma once

#include "array/device/state.hpp"
#include "arrays.hpp"

namespace anycl::python {

struct HomeObject {
    Home home;
};

class PythonPlace : public engine::Place {
public:
    /// `owner` is a CommandQueue, or a Context for arrays without a queue.
    static Home make(nb::handle owner, nb::handle allocator);
    PythonPlace(std::shared_ptr<engine::Commons> commons,
                std::shared_ptr<const engine::Stream> stream, nb::handle owner,
                nb::handle allocator);
    ~PythonPlace() override;

    std::shared_ptr<engine::Storage> allocate(std::int64_t size) const override;
    /// Around a Buffer, shared virtual memory, or None for no bytes.
    std::shared_ptr<engine::Storage> adopt(nb::handle data) const;

    nb::object queue() const { return has_stream() ? owner_ : nb::none(); }
    nb::object context() const { return has_stream() ? owner_.attr("context") : owner_; }
    const nb::object& allocator() const { return allocator_; }

private:
    nb::object owner_;
    nb::object allocator_;
};

/// Every home in the module is made by PythonPlace::make().
inline const PythonPlace& place_of(const Home& home) {
    return static_cast<const PythonPlace&>(home.place());
}

/// The Buffer or shared memory that the array is a view of, or None.
nb::object base_data_of(const Array& array);

}  // namespace anycl::python
