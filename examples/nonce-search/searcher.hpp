// The search on a device, one batch at a time.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include <anycl/anycl.hpp>

#include "header.hpp"

namespace nonce_search {

using Seconds = std::chrono::duration<double>;

class Searcher {
public:
    /// Throws std::invalid_argument if the device cannot have work-groups of `work_size`.
    Searcher(const anycl::Device& device, const Header& header,
             std::optional<std::uint64_t> work_size, bool vectors);

    struct Batch {
        std::uint32_t size = 0;
        /// The lowest nonce in it that meets the target.
        std::optional<std::uint32_t> nonce;
    };

    /// Tries as many of the `count` nonces from `first` as the device manages in a moment.
    Batch search(std::uint32_t first, std::uint64_t count);

private:
    /// Any nonce of these that meets the target.
    std::optional<std::uint32_t> launch(std::uint32_t first, std::uint32_t count) const;
    /// `time` is what the last batch took.
    void resize_batch(Seconds time);

    anycl::Queue queue_;
    anycl::Kernel kernel_;
    anycl::Buffer job_;
    anycl::Buffer hit_;
    std::size_t work_size_;
    std::size_t nonces_in_group_;
    /// In the next batch.
    std::size_t groups_ = 1;
    Seconds shortest_time_ = Seconds::max();
};

}  // namespace nonce_search
