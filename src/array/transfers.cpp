// Between an array and the host.
#include "array/errors.hpp"
#include "array/host.hpp"
#include "array/submit.hpp"

namespace anycl {
namespace {

using namespace engine;

void require_size(const Array& array, std::size_t bytes) {
    if (std::cmp_equal(bytes, array.nbytes())) return;
    refuse(Fault::value, "the array has ", array.nbytes(), " bytes, but the host's memory has ",
           bytes);
}

HostMemory svm_of(const Array& array) {
    return {static_cast<std::byte*>(array.storage()->svm()) + array.offset(),
            static_cast<std::size_t>(array.nbytes())};
}

/// Nothing may interrupt the wait, as the caller's memory is in use until its end.
Event settled(const Event& event, bool blocking) {
    if (blocking) host.run_slow([&] { event.wait(); });
    return event;
}

}  // namespace

Event Array::read(HostMemory to, Order order, bool blocking) const {
    require_size(*this, to.size());
    if (!is_contiguous(order)) return copy(order).read(to, order, blocking);
    const auto command =
        submit(stream_of(home_), std::array{reading(*this)}, {}, [&](WaitList after) {
            const Transfer transfer{.after = after, .blocking = false};
            if (size_ == 0) return queue().marker(after);
            if (storage_->svm())
                return queue().copy_svm({svm_of(*this).data(), to.size()}, to, transfer);
            return queue().read(storage_->buffer(), to, static_cast<std::size_t>(offset_),
                                transfer);
        });
    return settled(command->event, blocking);
}

Event Array::write(ConstHostMemory from, Order order, bool blocking) const {
    require_size(*this, from.size());
    if (!is_contiguous(order)) {
        const Array dense(home_, shape_, dtype_, order);
        dense.write(from, order, blocking);
        assign(dense);
        return events().back();
    }
    const auto command =
        submit(stream_of(home_), std::array{writing(*this)}, {}, [&](WaitList after) {
            const Transfer transfer{.after = after, .blocking = false};
            if (size_ == 0) return queue().marker(after);
            if (storage_->svm()) return queue().copy_svm(from, svm_of(*this), transfer);
            return queue().write(storage_->buffer(), from, static_cast<std::size_t>(offset_),
                                 transfer);
        });
    return settled(command->event, blocking);
}

Scalar Array::item() const {
    if (size_ != 1) refuse(Fault::value, "an array of ", size_, " elements is no single number");
    if (dtype_.kind() == DType::Kind::record) refuse(Fault::type, dtype_.name(), " is no number");
    std::array<std::byte, sizeof(std::complex<double>)> bytes{};
    read({bytes.data(), static_cast<std::size_t>(nbytes())});
    return {dtype_, bytes.data()};
}

}  // namespace anycl
