// Surrounds a context's buffers with zones of known bytes, and checks them after each kernel.
//
// The program gets the middle of a larger buffer. A kernel of ours then inspects
// and repairs the zones in the program's own queue, so the host never has to wait for that.
#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "layers/call.hpp"
#include "layers/channel.hpp"
#include "layers/sanitize/guarded_buffer.hpp"
#include "layers/sanitize/reporter.hpp"

namespace anycl::layers::sanitize {

/// The bytes that a kernel changed in one zone, counted from the start of the program's buffer.
struct Damage {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    bool reaches_edge = false;
};

class GuardZones {
public:
    static constexpr std::size_t buffers_per_check = 7;
    /// Launches use the receipts after this one.
    static constexpr std::uint32_t trial_receipt = 0;

    /// On a CPU, receipts arrive in `receipts`, where they outlast a crash.
    GuardZones(cl_context context, std::span<Receipt> receipts, Reporter& reporter)
        : context_(context), receipts_(receipts), reporter_(reporter) {}
    ~GuardZones();
    GuardZones(const GuardZones&) = delete;
    GuardZones& operator=(const GuardZones&) = delete;

    /// The first call builds the check and tries an overrun. The other functions need a true
    /// result.
    bool are_usable();

    /// Returns nothing if the driver refuses, or if the arguments leave no room for zones.
    std::optional<GuardedBuffer> create(cl_mem_flags flags, std::size_t size, const void* contents);

    /// Returns whether create() waits for the device.
    bool creation_blocks() const { return !needs_aliases_; }

    /// Enqueues a check of the buffers, and returns the event after which the receipt has arrived.
    /// `after` is needed only in a queue that is out of order.
    cl_event check(cl_command_queue queue, cl_event after, std::span<const GuardedBuffer> buffers,
                   std::uint32_t receipt, std::uint32_t ticket);
    const Receipt& receipt(std::uint32_t index) const { return receipts_[index]; }
    /// Returns the damage before and after the buffer at `position` in that check.
    static std::vector<Damage> damage_in(const Receipt& receipt, std::size_t position,
                                         const GuardedBuffer& buffer);

private:
    /// These two return what stands in the way, if anything does.
    std::string start();
    std::string choose_by_trial();
    void write_receipts_in_place();
    bool sees_overrun();
    bool copies_rightly();
    cl_kernel borrow_kernel();

    cl_context context_;
    std::span<Receipt> receipts_;
    Reporter& reporter_;

    std::mutex start_mutex_;
    std::optional<bool> are_usable_;
    bool needs_aliases_ = false;
    bool writes_to_host_ = false;
    std::size_t front_size_ = 0;
    std::size_t group_size_ = 1;
    std::uint64_t largest_buffer_ = 0;
    cl_command_queue own_queue_ = nullptr;
    cl_program program_ = nullptr;
    cl_mem device_receipts_ = nullptr;
    cl_mem pinned_receipts_ = nullptr;

    /// A kernel's arguments belong to one thread at a time.
    std::mutex kernels_mutex_;
    std::vector<cl_kernel> idle_kernels_;
};

}  // namespace anycl::layers::sanitize
