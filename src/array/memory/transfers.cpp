// Transfers between an array and the host.
#include <cstring>

#include "array/binding_hooks.hpp"
#include "array/device/submit.hpp"
#include "array/errors.hpp"

namespace anycl {
namespace {

using namespace engine;

/// Copies between a contiguous array and host memory of the same size.
class HostTransfer {
public:
    HostTransfer(const Array& array, Access access, const void* data)
        : array_(array),
          stream_(stream_of(array.placement())),
          use_(access == Access::read ? reading(array) : overwriting(array)),
          // The memory is written only if the caller passed a mutable pointer.
          data_(static_cast<std::byte*>(const_cast<void*>(data))),
          size_(static_cast<std::size_t>(array.nbytes())) {}

    Event run(bool blocking) const {
        const bool may_stage =
            blocking && size_ > 0 && stream_.traits().is_discrete && !use_.storage->svm();
        const bool is_staged = may_stage && size_ >= Staging::min_bytes;
        if (blocking && use_.access == Access::read && stream_.traits().is_discrete) {
            if (may_stage && size_ <= Staging::bounce_bytes) {
                if (Event read = read_through_bounce_buffer()) return read;
            }
            wait_until_readable(array_);
        }
        // NVIDIA's driver takes longer to read into pageable memory, however small the read.
        if (may_stage && !is_staged && use_.access == Access::read) {
            Event last;
            binding_hooks.run_slow([&] { last = transfer_staged(0); });
            return last;
        }
        // A buffer's first use may find the device out of memory, so the calling thread transfers
        // the first page itself.
        const std::size_t direct = is_staged ? first_page : size_;
        const auto command = submit(stream_, {&use_, 1}, {}, [&](WaitList after) {
            return enqueue(0, {data_, direct}, after);
        });
        if (!blocking) return command->event();
        // Nothing may interrupt this wait, because the transfer uses the caller's memory until it
        // ends.
        binding_hooks.run_slow([&] {
            finish(command);
            if (is_staged) transfer_staged(first_page);
        });
        return command->event();
    }

private:
    static constexpr std::size_t first_page = 4096;

    Event enqueue(std::size_t offset, HostMemory memory, WaitList after) const {
        const Queue& queue = stream_.queue();
        const Transfer transfer{.after = after, .blocking = false};
        const bool is_read = use_.access == Access::read;
        const ConstHostMemory producer(memory.data(), memory.size());
        offset += static_cast<std::size_t>(array_.offset());
        if (size_ == 0) return queue.marker(after);
        if (void* svm = use_.storage->svm()) {
            void* shared = static_cast<std::byte*>(svm) + offset;
            return is_read ? queue.copy_svm({shared, size_}, memory, transfer)
                           : queue.copy_svm(producer, {shared, size_}, transfer);
        }
        return is_read ? queue.read(use_.storage->buffer(), memory, offset, transfer)
                       : queue.write(use_.storage->buffer(), producer, offset, transfer);
    }

    void finish(const std::shared_ptr<const Command>& command) const {
        command->event().wait();
        require_success(command);
    }

    void require_success(const std::shared_ptr<const Command>& command) const {
        ContextState& context_state = *stream_.device_state().context_state;
        const auto lock = context_state.lock();
        context_state.failure_tracker.require_success(Commands{command});
    }

    /// The device never sees the caller's memory, so the one wait of this read can be interrupted.
    /// It returns null, with nothing done, if no memory can be pinned.
    Event read_through_bounce_buffer() const {
        Staging& staging = stream_.device_state().staging;
        Mapping buffer = staging.take_bounce_buffer(stream_.queue());
        if (buffer.raw() == nullptr) return {};
        Event read;
        try {
            const auto command = submit(stream_, {&use_, 1}, {}, [&](WaitList after) {
                return read = enqueue(0, {buffer.raw(), size_}, after);
            });
            read = command->event();
            binding_hooks.wait({read});
            require_success(command);
        } catch (...) {
            staging.return_bounce_buffer(std::move(buffer), read);
            throw;
        }
        std::memcpy(data_, buffer.raw(), size_);
        staging.return_bounce_buffer(std::move(buffer));
        return read;
    }

    Event transfer_now(std::size_t offset, HostMemory memory) const {
        const auto command = Submission(stream_, {&use_, 1}).run([&](WaitList after) {
            return enqueue(offset, memory, after);
        });
        finish(command);
        return command->event();
    }

    /// Transfers the bytes from `start` on through pinned memory, and returns the first chunk's
    /// event.
    Event transfer_staged(std::size_t start) const {
        Event first;
        const auto through = [&](std::size_t offset, HostMemory pinned) {
            if (use_.access != Access::read)
                std::memcpy(pinned.data(), data_ + offset, pinned.size());
            const Event moved = transfer_now(offset, pinned);
            if (use_.access == Access::read)
                std::memcpy(data_ + offset, pinned.data(), pinned.size());
            if (offset == start) first = moved;
        };
        const auto threads = static_cast<std::size_t>(stream_.traits().tuning.transfer_threads);
        if (stream_.device_state().staging.run(stream_.queue(), start, size_, threads, through))
            return first;
        return transfer_now(start, {data_ + start, size_ - start});
    }

    const Array& array_;
    const Stream& stream_;
    Use use_;
    std::byte* data_;
    std::size_t size_;
};

void require_size(const Array& array, std::size_t bytes) {
    if (std::cmp_equal(bytes, array.nbytes())) return;
    refuse(ErrorKind::value, "the array has ", array.nbytes(), " bytes, but the host's memory has ",
           bytes);
}

}  // namespace

Event Array::read(HostMemory to, Order order, bool blocking) const {
    require_size(*this, to.size());
    return HostTransfer(contiguous(order), Access::read, to.data()).run(blocking);
}

Event Array::write(ConstHostMemory from, Order order, bool blocking) const {
    require_size(*this, from.size());
    if (is_contiguous(order)) return HostTransfer(*this, Access::write, from.data()).run(blocking);
    const Array dense(placement_, shape_, dtype_, order);
    dense.write(from, order, blocking);
    assign(dense);
    return events().back();
}

Scalar Array::item() const {
    if (size_ != 1)
        refuse(ErrorKind::value, "item() needs an array of one element, but this one has ", size_);
    if (dtype_.kind() == DType::Kind::record)
        refuse(ErrorKind::type, dtype_.name(), " is not a number type");
    // On a discrete device, read() itself waits in a way that can be interrupted.
    if (!stream_of(placement_).traits().is_discrete) wait_until_readable(*this);
    std::array<std::byte, sizeof(std::complex<double>)> bytes{};
    read({bytes.data(), static_cast<std::size_t>(nbytes())});
    return {dtype_, bytes.data()};
}

}  // namespace anycl
