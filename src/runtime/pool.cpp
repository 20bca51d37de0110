#include "runtime/pool.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "runtime/call.hpp"
#include "text/strings.hpp"

namespace anycl::runtime {
namespace {

constexpr unsigned most_leading_bits = 24;

constexpr std::size_t low_bits(std::size_t count) { return (std::size_t{1} << count) - 1; }

constexpr std::size_t largest_in(std::size_t bin, unsigned leading_bits) {
    const std::size_t exponent = bin >> leading_bits;
    const std::size_t leading = std::size_t{1} << leading_bits | (bin & low_bits(leading_bits));
    if (exponent < leading_bits) return leading >> (leading_bits - exponent);
    return leading << (exponent - leading_bits) | low_bits(exponent - leading_bits);
}

}  // namespace

bool is_out_of_memory(cl_int code) {
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

Pool::Pool(Source source, Queue queue, unsigned leading_bits)
    : source_(std::move(source)), queue_(std::move(queue)), leading_bits_(leading_bits) {
    if (leading_bits <= most_leading_bits) return;
    throw Error("Pool", CL_INVALID_VALUE,
                text::concat("a pool's bins have at most ", most_leading_bits,
                             " leading bits, but got ", leading_bits));
}

std::size_t Pool::bin_of(std::size_t size) const {
    const auto exponent = static_cast<std::size_t>(std::bit_width(size | 1)) - 1;
    const std::size_t leading = exponent >= leading_bits_ ? size >> (exponent - leading_bits_)
                                                          : size << (leading_bits_ - exponent);
    return exponent << leading_bits_ | (leading & low_bits(leading_bits_));
}

std::size_t Pool::size_of(std::size_t bin) const {
    if (bin >> leading_bits_ >= std::numeric_limits<std::size_t>::digits) {
        throw Error("Pool", CL_INVALID_VALUE, text::concat("the pool has no bin ", bin));
    }
    return largest_in(bin, leading_bits_);
}

Allocation Pool::allocate(std::size_t size) {
    refuse_after_fork("Pool");
    if (size == 0) return source_(0);
    const std::size_t bin = bin_of(size);
    Allocation block = reuse(bin);
    if (block.size() == 0) block = make(bin, size);
    const bool fills_its_bin = block.size() == size_of(bin);
    if (!fills_its_bin) return block;

    block.state_.size = size;
    block.state_.lender = shared_from_this();
    {
        const std::scoped_lock lock(mutex_);
        ++usage_.active_blocks;
        usage_.active_bytes += size;
        usage_.managed_bytes += size_of(bin);
    }
    block.bind(queue_);
    return block;
}

Allocation Pool::reuse(std::size_t bin) {
    const std::scoped_lock lock(mutex_);
    const auto found = held_.find(bin);
    if (found == held_.end() || found->second.empty()) return {};
    Allocation block = std::move(found->second.back());
    found->second.pop_back();
    --usage_.held_blocks;
    usage_.managed_bytes -= block.size();
    return block;
}

Allocation Pool::make(std::size_t bin, std::size_t size) {
    try {
        return source_(size_of(bin));
    } catch (const Error& error) {
        // Rounding up must not take a size past the device's limit.
        if (error.code() == CL_INVALID_BUFFER_SIZE) return source_(size);
        if (!is_out_of_memory(error.code()) || usage().held_blocks == 0) throw;
    }
    free_held();
    // The driver frees memory only once the commands that use it are done.
    if (queue_) queue_.finish();
    return source_(size_of(bin));
}

void Pool::take_back(Allocation& block) noexcept {
    // In a child, the thread that holds the lock may be gone.
    if (dispatch::is_forked_after_startup()) return;
    const std::size_t bin = bin_of(block.size());
    const std::size_t whole = largest_in(bin, leading_bits_);
    const std::scoped_lock lock(mutex_);
    --usage_.active_blocks;
    usage_.active_bytes -= block.size();
    if (!is_holding_) {
        usage_.managed_bytes -= whole;
        return;
    }
    block.state_.size = whole;
    held_[bin].push_back(std::move(block));
    ++usage_.held_blocks;
}

void Pool::free_held() {
    // Declared first, so that the driver is called after the lock is released.
    decltype(held_) freed;
    const std::scoped_lock lock(mutex_);
    freed.swap(held_);
    for (const auto& [bin, blocks] : freed) usage_.managed_bytes -= size_of(bin) * blocks.size();
    usage_.held_blocks = 0;
}

void Pool::stop_holding() {
    {
        const std::scoped_lock lock(mutex_);
        is_holding_ = false;
    }
    free_held();
}

Pool::Usage Pool::usage() const {
    const std::scoped_lock lock(mutex_);
    return usage_;
}

}  // namespace anycl::runtime
